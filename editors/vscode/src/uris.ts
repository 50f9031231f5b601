// URIs are taken apart as URIs, never as paths, so drive letters and UNC hosts need no special case.
import { posix } from 'node:path';
import type { Uri } from 'vscode';

export const scheme = 'jscls';

export function isPage(uri: Uri | undefined): uri is Uri {
  return uri?.scheme === scheme && uri.path.endsWith('.jscls');
}

export function isCacheFile(uri: Uri): boolean {
  return uri.scheme === 'file' && /\.(c?jsc|asar)$/i.test(uri.path);
}

/** The file on disk that a page shows. Any other URI stands for itself. */
export function fileOf(uri: Uri): Uri {
  if (uri.scheme !== scheme) return uri;
  // The number after an entry's id counts the segments that spell its name.
  const [, spelt = 0] = /\.id-\w+-(\d)\./.exec(posix.basename(uri.path)) ?? [];
  return uri.with({ scheme: 'file', path: uri.path.split('/').slice(0, -1 - Number(spelt)).join('/'), query: '', fragment: '' });
}

export function folderOf(uri: Uri): Uri {
  const file = fileOf(uri);
  return file.with({ path: posix.dirname(file.path) });
}

export function nameOf(uri: Uri): string {
  return posix.basename(fileOf(uri).path);
}

const viewAndNumber = /\.([a-z]+)(?:-\d+)?\.jscls$/;

/** The last word of a page's name: its view, or a side of a comparison. */
export function viewOf(page: Uri): string | undefined {
  return viewAndNumber.exec(page.path)?.[1];
}

/** A key that all pages of one cache share, and those of another entry of its container do not. */
export function cacheOf(page: Uri): string {
  const entry = /\.id-\w+/.exec(posix.basename(page.path))?.[0] ?? '';
  return `${fileOf(page).toString()} ${entry}`;
}

/** What follows `outer` in the path of a file that is, or is inside, `outer`. */
function pathBelow(file: Uri, outer: Uri): string | undefined {
  // The text of a URI has one spelling for a drive letter, which its path has not.
  const folder = outer.toString().replace(/\/$/, '');
  if (!`${file.toString()}/`.startsWith(`${folder}/`)) return undefined;
  return file.path.slice(outer.path.replace(/\/$/, '').length);
}

export function isWithin(file: Uri, outer: Uri): boolean {
  return pathBelow(file, outer) !== undefined;
}

export interface Renaming {
  oldUri: Uri;
  newUri: Uri;
}

/** Where a file or a page is after the file, or a folder above it, was renamed. Undefined if it has not moved. */
export function afterRenaming(uri: Uri, renamings: readonly Renaming[]): Uri | undefined {
  for (const { oldUri, newUri } of renamings) {
    const rest = pathBelow(uri.with({ scheme: 'file', query: '' }), oldUri);
    if (rest !== undefined) return uri.with({ authority: newUri.authority, path: newUri.path + rest });
  }
  return undefined;
}
