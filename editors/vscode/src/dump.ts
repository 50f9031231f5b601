// Exports a view by running the command-line tool.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { realpath, rename, rm } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

export interface Dump {
  executable: string;
  cwd: string;
  cache: string;
  view: string;
  entry?: string;
  runtime?: string;
}

/** Values are joined to their flags, since an entry's name comes from the file and may itself look like a flag. */
export function dumpArguments({ cache, view, entry, runtime }: Dump): string[] {
  const flags = Object.entries({ view, entry, runtime }).flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []));
  return ['dump', ...flags, '--', cache];
}

/**
 * Writes the view to target, and returns what the tool said of a damaged cache, if anything.
 * The target is replaced only by a finished listing, and a hard link to the cache is never written through.
 */
export async function dumpTo(target: string, dump: Dump, signal?: AbortSignal): Promise<string> {
  if ((await realpath(target).catch(() => target)) === (await realpath(dump.cache))) {
    throw new Error('That is the cache itself. Choose another file.');
  }
  const partial = `${target}.${randomUUID()}.part`;
  const output = createWriteStream(partial, { flags: 'wx' });
  await once(output, 'open');
  try {
    const child = spawn(dump.executable, dumpArguments(dump), { cwd: dump.cwd, signal, stdio: ['ignore', 'pipe', 'pipe'] });
    const [complaint] = await Promise.all([text(child.stderr), pipeline(child.stdout, output), once(child, 'close')]);
    // Exit status 1 means a damaged cache, with all that could be read printed.
    if (child.exitCode !== 0 && child.exitCode !== 1) throw new Error(complaint.trim() || 'jscls stopped before the end.');
    await rename(partial, target);
    return complaint.trim();
  } finally {
    await rm(partial, { force: true });
  }
}
