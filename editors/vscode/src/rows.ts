// What the side view and the status item say, apart from how VS Code draws it.
import type { Location } from 'vscode-languageclient';
import type { Diff, FunctionEntry, Info, Notes, Sizes, Strings } from './protocol';
import { counted, grouped, inert } from './text';

export interface Row {
  label: string;
  description?: string;
  icon?: string;
  location?: Location;
  children?: Row[];
  /** Fetches the children when the row is opened. */
  load?: () => Promise<Row[]>;
  expanded?: boolean;
  /** Picks the row's buttons, and what a click does. */
  kind?: 'function' | 'note' | 'unplaced' | 'cache' | 'fact' | 'handler' | 'flow';
  /** The channel, route or event that the row's flow begins at. */
  source?: string;
  /** The id of the note that the row shows. */
  note?: string;
  /** The state of the cache that the location holds for, if the list does not follow that cache. */
  edition?: string;
  /** Reads its list again, and gives the row that now stands for it. */
  renew?: () => Promise<Row | undefined>;
}

/** The row that stands in a new list for one of the old. There is none if rows like it were added or removed. */
export function sameRowIn(fresh: Row[], old: Row[], wanted: Row): Row | undefined {
  const holds = (row: Row): boolean => row === wanted || (row.children?.some(holds) ?? false);
  const row = old.find(holds);
  if (!row) return undefined;
  const hasItsLabel = ({ label }: Row) => label === row.label;
  for (const isAlike of [(other: Row) => hasItsLabel(other) && other.description === row.description, hasItsLabel]) {
    const [before, now] = [old.filter(isAlike), fresh.filter(isAlike)];
    const found = before.length === now.length ? now[before.indexOf(row)] : undefined;
    if (found) return row === wanted ? found : sameRowIn(found.children ?? [], row.children ?? [], wanted);
  }
  return undefined;
}

/** Each visible row costs a message to the window, so a long list is cut into folders of this many. */
const folderSize = 500;

function rangeLabel(start: number, count: number): string {
  return `${grouped(start + 1)}–${grouped(start + count)}`;
}

export function inFolders(rows: Row[]): Row[] {
  if (rows.length <= folderSize) return rows;
  const folders: Row[] = [];
  for (let start = 0; start < rows.length; start += folderSize) {
    const children = rows.slice(start, start + folderSize);
    folders.push({ label: rangeLabel(start, children.length), description: `from ${children[0]?.label ?? ''}`, children });
  }
  return folders;
}

export function summaryRows(info: Info): Row[] {
  return (info.summary ?? []).map(({ label, value, location }) => ({ label, description: value, location }));
}

export function functionRows(functions: FunctionEntry[]): Row[] {
  const rows = functions.map(({ name, detail, location }): Row => ({ label: name, description: detail, icon: 'symbol-function', location, kind: 'function' }));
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

/** A cache may have hundreds of thousands of strings, so those of a folder are fetched only when it is opened. */
export async function stringRows(fetch: (start: number, count: number) => Promise<Strings>): Promise<Row[]> {
  async function rowsOf(start: number, count: number): Promise<Row[]> {
    if (count <= folderSize) {
      return (await fetch(start, count)).strings.map(({ text, uses, location }) => ({ label: text, description: counted(uses, 'use'), location }));
    }
    let step = folderSize;
    while (count > step * folderSize) step *= 20;
    return Array.from({ length: Math.ceil(count / step) }, (_, index) => {
      const [first, size] = [start + index * step, Math.min(step, count - index * step)];
      return { label: rangeLabel(first, size), load: () => rowsOf(first, size) };
    });
  }
  const { total } = await fetch(0, 1);
  return total > 0 ? rowsOf(0, total) : [];
}

const noteIcons = { name: 'tag', comment: 'comment', builtin: 'symbol-constant' };

export function noteRows({ problem, notes }: Notes): Row[] {
  const rows = notes.map(({ id, kind, text, target, code, location }): Row => {
    const row = { label: text.replaceAll('\n', ' '), note: id, description: target };
    if (location) return { ...row, kind: 'note', icon: noteIcons[kind], location };
    return { ...row, kind: 'unplaced', icon: 'warning', ...(code && { children: [{ label: code, description: 'was here', icon: 'code' }], expanded: true }) };
  });
  return problem ? [{ label: problem, icon: 'error' }, ...rows] : rows;
}

export function changeCounts(changes: Diff['changes']): string {
  const counts = Object.entries({ changed: 'changed', added: 'added', removed: 'removed', unknown: 'could not be compared' }).flatMap(([kind, words]) => {
    const count = changes.filter(({ change }) => change === kind).length;
    return count > 0 ? [`${grouped(count)} ${words}`] : [];
  });
  return counts.join(', ');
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

export function statusOf({ v8, readOnly, page, pages, missing, empty }: Info): { text: string; tooltip: string } {
  const parts = [`V8 ${v8 || 'unknown'}`];
  const lines = [];
  if (missing) {
    parts.unshift(empty ? 'Empty' : 'Deleted');
    lines.push(`The file is ${empty ? 'empty' : 'gone'}. This is what it last held.`);
  }
  if (readOnly?.total) {
    const { total, named, inferred, source } = readOnly;
    const doubt = inferred ? ` (${grouped(inferred)} inferred)` : '';
    parts.push(`${grouped(named)}/${grouped(total)} names${doubt}`);
    lines.push(`${grouped(named)} of ${counted(total, 'read-only reference')} named${doubt}${source ? `: ${source}` : ''}.`);
  }
  if (pages > 1) parts.push(`page ${page}/${pages}`);
  return { text: inert(parts.join(' · ')), tooltip: inert([...lines, 'Click to choose the runtime.'].join('\n')) };
}
