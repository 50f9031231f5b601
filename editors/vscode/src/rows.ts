// What the side view and the status item say, apart from how VS Code draws it.
import type { Location } from 'vscode-languageclient';
import type { FunctionEntry, Info, Sizes, StringEntry } from './protocol';
import { counted, grouped, inert } from './text';

export interface Row {
  label: string;
  description?: string;
  icon?: string;
  location?: Location;
  children?: Row[];
  expanded?: boolean;
}

/** Each visible row costs a message to the window, so a long list is cut into folders of this many. */
const folderSize = 500;

export function inFolders(rows: Row[]): Row[] {
  if (rows.length <= folderSize) return rows;
  const folders: Row[] = [];
  for (let start = 0; start < rows.length; start += folderSize) {
    const children = rows.slice(start, start + folderSize);
    const label = `${grouped(start + 1)}–${grouped(start + children.length)}`;
    folders.push({ label, description: `from ${children[0]?.label ?? ''}`, children });
  }
  return folders;
}

export function summaryRows(info: Info, header: Location): Row[] {
  return (info.summary ?? []).map(({ label, value }) => ({ label, description: value, location: header }));
}

export function functionRows(functions: FunctionEntry[]): Row[] {
  const rows = functions.map(({ name, detail, location }): Row => ({ label: name, description: detail, icon: 'symbol-function', location }));
  const roots: Row[] = [];
  rows.forEach((row, index) => {
    const parent = rows[functions[index]?.parent ?? -1];
    (parent ? (parent.children ??= []) : roots).push(row);
  });
  // A module is a function inside a script, and its own functions are what the user came for.
  let level: Row[] | undefined = roots;
  for (let depth = 0; depth < 3 && level?.length === 1 && level[0]; depth++) {
    level[0].expanded = true;
    level = level[0].children;
  }
  return roots;
}

export function stringRows(strings: StringEntry[]): Row[] {
  return strings.map(({ text, uses, location }) => ({ label: text, description: counted(uses, 'use'), location }));
}

export function sizeRows({ types, functions }: Sizes): Row[] {
  const total = types.reduce((sum, type) => sum + type.bytes, 0);
  const share = (bytes: number) => `${counted(bytes, 'byte')}, ${((100 * bytes) / (total || 1)).toFixed(1)}%`;
  const byType = types.map(({ name, count, bytes, location }) => ({ label: name, description: `${share(bytes)}, ${counted(count, 'object')}`, location }));
  const byFunction = functions.map(({ name, bytes, location }) => ({ label: name, description: share(bytes), location }));
  return [
    { label: 'By type', children: byType, expanded: true },
    { label: 'By function', children: byFunction },
  ];
}

export function statusOf({ v8, readOnly, page, pages }: Info): { text: string; tooltip: string } {
  const parts = [`V8 ${v8 || 'unknown'}`];
  const lines = [];
  if (readOnly?.total) {
    const { total, named, inferred, source } = readOnly;
    const doubt = inferred ? ` (${grouped(inferred)} inferred)` : '';
    parts.push(`${grouped(named)}/${grouped(total)} names${doubt}`);
    lines.push(`${grouped(named)} of ${counted(total, 'read-only reference')} named${doubt}${source ? `: ${source}` : ''}.`);
  }
  if (pages > 1) parts.push(`page ${page}/${pages}`);
  return { text: inert(parts.join(' · ')), tooltip: inert([...lines, 'Click to choose the runtime.'].join('\n')) };
}
