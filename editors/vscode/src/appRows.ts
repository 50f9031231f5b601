// What the side view says of a whole app.
import type { CacheEntry, Fact } from './protocol';
import type { Row } from './rows';
import { counted, grouped } from './text';

/** Joins a folder that holds only another to it, as the explorer does. */
function compact(row: Row): Row {
  const children = row.children?.map(compact);
  const [only] = children ?? [];
  if (children?.length === 1 && only?.children) return { ...only, label: `${row.label}/${only.label}` };
  return children ? { ...row, children } : row;
}

/** The caches in their folders. One whose V8 is not that of most is marked, since its runtime will reject it. */
export function cacheRows(caches: CacheEntry[]): Row[] {
  if (caches.length === 0) return [{ label: 'No code cache is in here.' }];
  const counts = new Map<string, number>();
  for (const { v8 } of caches) if (v8) counts.set(v8, (counts.get(v8) ?? 0) + 1);
  const [usual] = [...counts].find(([, count]) => count > caches.length / 2) ?? [];

  const roots: Row[] = [];
  const folders = new Map<string, Row[]>([['', roots]]);
  const folderAt = (parts: string[]): Row[] => {
    let children = folders.get(parts.join('/'));
    if (!children) {
      folders.set(parts.join('/'), (children = []));
      folderAt(parts.slice(0, -1)).push({ label: parts.at(-1) ?? '', icon: 'folder', children, expanded: caches.length <= 50 });
    }
    return children;
  };
  for (const { path, v8, bytes, problem, location } of caches) {
    const parts = path.split('/').filter(Boolean);
    const odd = usual !== undefined && v8 !== usual;
    const description = problem || `V8 ${v8}${odd ? ', unlike most' : ''}, ${counted(bytes, 'byte')}`;
    const icon = problem ? 'error' : odd ? 'warning' : 'file-binary';
    folderAt(parts.slice(0, -1)).push({ label: parts.at(-1) ?? path, description, icon, location, kind: 'cache' });
  }
  return roots.map(compact);
}

const headings: Record<string, string> = {
  unread: 'Not surveyed',
  require: 'Required modules',
  export: 'Exports',
  ipc: 'IPC channels',
  bridge: 'Exposed by contextBridge',
  listen: 'Listens on',
  url: 'URLs',
  window: 'Windows',
  process: 'Child processes',
  eval: 'Evaluated code',
  open: 'Opened externally',
  env: 'Environment variables',
};

/** The facts under a heading for each kind. */
export function overviewRows(facts: Fact[]): Row[] {
  if (facts.length === 0) return [{ label: 'Nothing is required, exported or contacted.' }];
  const byKind = new Map<string, Row[]>(Object.keys(headings).map((kind) => [kind, []]));
  for (const { kind, value, detail, computed, inferred, options, function: owner, path, location, handler, edition } of facts) {
    const rows = byKind.get(kind) ?? [];
    byKind.set(kind, rows);
    const description = [computed && 'computed', inferred && 'inferred', detail, owner, path].filter(Boolean).join(' · ');
    const fact = { kind: 'fact', location: location ?? undefined, edition } as const;
    const children: Row[] = (options ?? []).map((option) => ({ ...fact, label: option.name, description: option.value }));
    if (handler) children.push({ ...fact, label: 'Handler', icon: 'symbol-function', location: handler });
    rows.push({ ...fact, label: value, description, icon: computed ? 'question' : undefined, ...(children.length > 0 && { children }) });
  }
  return [...byKind]
    .filter(([, children]) => children.length > 0)
    .map(([kind, children]) => ({ label: headings[kind] ?? kind, description: grouped(children.length), children, expanded: facts.length <= 50 }));
}
