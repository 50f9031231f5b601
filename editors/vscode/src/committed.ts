// Caches as Source Control has them, which the server can read only once they are on disk.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import * as vscode from 'vscode';

/** Git's URIs name the revision in their query: `~` or nothing for the index, or a commit. */
function revisionOf({ query }: vscode.Uri): string {
  const [, revision = ''] = /"ref":"(\w+)"/.exec(query) ?? [];
  return revision.slice(0, 12) || 'committed';
}

/** Keeps private copies for as long as the window is open. */
export class Copies implements vscode.Disposable {
  private folder: string | undefined;

  /** A file on disk with the content of any URI. */
  async onDisk(uri: vscode.Uri): Promise<vscode.Uri> {
    if (uri.scheme === 'file') return uri;
    const bytes = await vscode.workspace.fs.readFile(uri);
    this.folder ??= mkdtempSync(join(tmpdir(), 'jscls-'));
    // A comparison's title has the name of the folder.
    const folder = join(this.folder, createHash('sha256').update(bytes).digest('hex').slice(0, 16), revisionOf(uri));
    const path = join(folder, posix.basename(uri.path));
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, bytes);
    return vscode.Uri.file(path);
  }

  dispose(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }
}
