// URIs are taken apart as URIs, never as paths, so drive letters and UNC hosts need no special case.
import { posix } from 'node:path';
import type { Uri } from 'vscode';

export const scheme = 'jscls';

export function isPage(uri: Uri | undefined): uri is Uri {
  return uri?.scheme === scheme && uri.path.endsWith('.jscls');
}

export function isCacheFile(uri: Uri): boolean {
  return uri.scheme === 'file' && /\.jsc$/i.test(uri.path);
}

/** The file on disk that a page shows. Any other URI stands for itself. */
export function fileOf(uri: Uri): Uri {
  return uri.scheme === scheme ? uri.with({ scheme: 'file', path: posix.dirname(uri.path), query: '', fragment: '' }) : uri;
}

export function folderOf(uri: Uri): Uri {
  const file = fileOf(uri);
  return file.with({ path: posix.dirname(file.path) });
}

export function nameOf(uri: Uri): string {
  return posix.basename(fileOf(uri).path);
}

/** Where an export goes unless the user says otherwise: app.jsc gives app.code.txt beside it. */
export function exportTarget(page: Uri, view: string): Uri {
  const file = fileOf(page);
  const { dir, name } = posix.parse(file.path);
  return file.with({ path: posix.join(dir, `${name}.${view}.txt`) });
}
