// The server's commands and their results, as docs/lsp.md describes them.
import type { Location, Position } from 'vscode-languageclient';

export type View = 'stream' | 'code' | 'plain';

export interface Info {
  entry?: string;
  view: View | 'index' | 'error';
  page: number;
  pages: number;
  v8?: string;
  readOnly?: { total: number; named: number; inferred: number; source: string };
  summary?: { label: string; value: string }[];
}

export interface FunctionEntry {
  name: string;
  detail: string;
  parent: number;
  location: Location;
}

export interface StringEntry {
  text: string;
  uses: number;
  location: Location;
}

export interface Sizes {
  types: { name: string; count: number; bytes: number; location: Location }[];
  functions: { name: string; bytes: number; location: Location }[];
}

/** Each command takes a document's URI, then these arguments. */
export interface Commands {
  locate(offset: number): Location;
  view(view: View): Location;
  switchView(position: Position): Location;
  page(page: 'next' | 'previous'): Location | null;
  info(): Info;
  functions(): FunctionEntry[];
  strings(): StringEntry[];
  sizes(): Sizes;
  search(text: string): { text: string; location: Location }[];
  setRuntime(path: string): null;
  setSource(path: string): null;
  fromSource(position: Position): Location;
}

export const searchLimit = 1000;

/** Whether a page shows a cache, rather than a container's index or an error. */
export function isDecoded(info: Info | undefined): info is Info & { view: View } {
  return info !== undefined && info.view !== 'index' && info.view !== 'error';
}
