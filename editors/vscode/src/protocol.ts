// The server's commands and their results, as docs/lsp.md describes them.
import type { Location, Position } from 'vscode-languageclient';
import type { Picture } from './picture';

export type View = 'stream' | 'code' | 'js' | 'restored' | 'plain';

/** `javascript` is the restored view for a built cache, and else the decompiled one. */
export type WantedView = View | 'javascript';

export function isJavaScript(view: string | undefined): view is 'js' | 'restored' {
  return view === 'js' || view === 'restored';
}

export interface Info {
  entry?: string;
  view: View | 'index' | 'diff' | 'script' | 'error';
  page: number;
  pages: number;
  v8?: string;
  readOnly?: { total: number; named: number; inferred: number; source: string };
  summary?: { label: string; value: string; location?: Location }[];
  app?: string;
  runtime?: string;
  exportName?: string;
  missing?: boolean;
  empty?: boolean;
  isBundle?: boolean;
  build: string;
  edition: string;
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

export interface Strings {
  total: number;
  strings: StringEntry[];
}

export interface Sizes {
  types: { name: string; count: number; bytes: number; location: Location }[];
  functions: { name: string; bytes: number; location: Location }[];
}

export interface Hit {
  excerpt: string;
  function: string;
  /** The cache's place in its app, in a search of several. */
  path?: string;
  location: Location;
}

/** What an answer about an app knows nothing of. */
export interface Unread {
  path: string;
  problem: string;
  location: Location | null;
}

export interface Note {
  id: string;
  kind: 'name' | 'comment' | 'builtin';
  text: string;
  target: string;
  code: string;
  location: Location | null;
}

/** What a name or comment at a position would be on. */
export interface Question {
  text: string;
  /** Stands for it in the command that saves the note, wherever the text has moved by then. */
  thing: unknown;
  suggestions: string[];
}

export interface ModuleEntry {
  path: string;
  remark: string;
  bytes: number;
  package: string;
  versions: string[];
  modified: { function: string; added: string[]; exact: boolean; location: Location | null }[];
  location: Location;
}

export interface Notes {
  file: string;
  problem: string;
  notes: Note[];
}

export interface CacheEntry {
  path: string;
  v8: string;
  bytes: number;
  problem: string;
  /** Set if the row is not a cache, but a problem of their container. */
  isContainer?: boolean;
  location: Location;
}

/** Where in an app a row is. */
export interface AppPlace {
  path: string;
  function: string;
  /** Empty for the app's own code. */
  package: string;
  location: Location | null;
  edition?: string;
}

export interface Handled {
  handler: Location | null;
  /** That of the handler's cache, which may be another than the row's. */
  handlerEdition?: string;
}

export interface Fact extends AppPlace, Handled {
  kind: string;
  value: string;
  detail: string;
  computed: boolean;
  inferred: boolean;
  options?: { name: string; value: string; effective: string; reason: string }[];
  channels?: ({ name: string } & Handled)[];
}

export interface Step extends AppPlace {
  what: string;
  text: string;
}

export interface Flow {
  source: string;
  sourceKind: string;
  sink: string;
  detail: string;
  inferred: boolean;
  package: string;
  steps: Step[];
  checks: Step[];
}

export interface Trace {
  /** The number of handlers of outside input. */
  sources: number;
  flows: Flow[];
  unfollowed: (Step & { sources: string[] })[];
  unread: (AppPlace & Unread)[];
}

export interface Frame {
  position: string;
  /** 0 for the frame that threw. */
  depth: number;
  /** The cache's place in the app, unless it is the one that was asked about. */
  path: string;
  /** False if V8 cannot have printed this position for this cache. */
  exact: boolean;
  function: string;
  text: string;
  location: Location;
}

export interface Diff {
  changes: { change: 'added' | 'removed' | 'changed' | 'unknown'; name: string }[];
  problems: string[];
  facts: string[];
  packages: string[];
  before: string;
  after: string;
  title: string;
}

/** Each command takes a document's URI, then these arguments. */
export interface Commands {
  locate(offset: number): Location;
  view(view: WantedView): Location;
  switchView(position: Position, ...view: WantedView[]): Location;
  counterparts(position: Position, view: View): Location[];
  page(page: 'next' | 'previous'): Location | null;
  where(trace: string): Frame[];
  flowGraph(position: Position): Picture;
  callGraph(position: Position): Picture;
  info(): Info;
  functions(): FunctionEntry[];
  strings(part: { start: number; count: number }): Strings;
  modules(): ModuleEntry[];
  sizes(): Sizes;
  search(text: string): Hit[];
  references(position: Position): Hit[];
  export(path: string): null;
  setRuntime(path: string): null;
  setSource(path: string): null;
  fromSource(position: Position, ...unsavedText: string[]): Location;
  moved(file: string): Location;
  close(): null;
  prepareName(position: Position): Question;
  prepareComment(position: Position): Question;
  rename(position: Position, name: string, thing: unknown): null;
  comment(position: Position, text: string, thing: unknown): null;
  reattachNote(position: Position, id: string): null;
  notes(): Notes;
  removeNote(id: string): null;
  tree(): CacheEntry[];
  overview(): Fact[];
  trace(): Trace;
  traceGraph(source: string): Picture;
  searchAll(text: string, view: WantedView, isWhole: true): (Hit | Unread)[];
  diff(newer: string): Diff;
}

export const searchLimit = 1000;

/** Whether a page shows a cache, rather than a container's index, a comparison, a plain script or an error. */
export function isDecoded(info: Info | undefined): info is Info & { view: View } {
  return info !== undefined && !['index', 'diff', 'script', 'error'].includes(info.view);
}
