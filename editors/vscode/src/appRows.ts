// What the side view says of a whole app.
import type { CacheEntry, Fact, ModuleEntry } from './protocol';
import type { Row } from './rows';
import { counted, grouped } from './text';

/** Joins a folder that holds only another to it, as the explorer does. */
function compact(row: Row): Row {
  const children = row.children?.map(compact);
  const [only] = children ?? [];
  if (children?.length === 1 && only?.children) return { ...only, label: `${row.label}/${only.label}` };
  return children ? { ...row, children } : row;
}

/** Puts rows into the folders that their paths name, in the order in which they come. */
function inTheirFolders(files: [path: string, row: Omit<Row, 'label'>][]): Row[] {
  const roots: Row[] = [];
  const folders = new Map<string, Row[]>([['', roots]]);
  const folderAt = (parts: string[]): Row[] => {
    let children = folders.get(parts.join('/'));
    if (!children) {
      folders.set(parts.join('/'), (children = []));
      folderAt(parts.slice(0, -1)).push({ label: parts.at(-1) ?? '', icon: 'folder', children, expanded: files.length <= 50 });
    }
    return children;
  };
  for (const [path, row] of files) {
    const parts = path.split('/').filter(Boolean);
    folderAt(parts.slice(0, -1)).push({ label: parts.at(-1) ?? path, ...row });
  }
  return roots.map(compact);
}

/** The caches in their folders. One whose V8 is not that of most is marked, since its runtime will reject it. */
export function cacheRows(caches: CacheEntry[]): Row[] {
  if (caches.length === 0) return [{ label: 'No code cache is in here.' }];
  const counts = new Map<string, number>();
  for (const { v8 } of caches) if (v8) counts.set(v8, (counts.get(v8) ?? 0) + 1);
  const [usual] = [...counts].find(([, count]) => count > caches.length / 2) ?? [];
  return inTheirFolders(
    caches.map(({ path, v8, bytes, problem, location }) => {
      const odd = usual !== undefined && v8 !== usual;
      const description = problem || `V8 ${v8}${odd ? ', unlike most' : ''}, ${counted(bytes, 'byte')}`;
      return [path, { description, icon: problem ? 'error' : odd ? 'warning' : 'file-binary', location, kind: 'cache' }];
    }),
  );
}

function moduleTree(modules: ModuleEntry[], pathOf: (module: ModuleEntry) => string): Row[] {
  return inTheirFolders(
    modules.map((module) => {
      const description = [counted(module.bytes, 'byte'), module.remark].filter(Boolean).join(', ');
      return [pathOf(module), { description, icon: module.modified.length > 0 ? 'warning' : 'file-code', location: module.location }];
    }),
  );
}

function packageRow(name: string, modules: ModuleEntry[]): Row {
  const bytes = modules.reduce((sum, module) => sum + module.bytes, 0);
  const versions = [...new Set(modules.flatMap((module) => module.versions))].join(' or ');
  const children = moduleTree(modules, ({ path }) => path.split(`node_modules/${name}/`).at(-1) ?? path);
  return { label: name, description: [versions, counted(bytes, 'byte')].filter(Boolean).join(', '), icon: 'package', children };
}

/** The app's own modules, then what differs in its packages, and then those. */
export function moduleRows(modules: ModuleEntry[]): Row[] {
  const byPackage = new Map<string, ModuleEntry[]>();
  for (const module of modules) byPackage.set(module.package, [...(byPackage.get(module.package) ?? []), module]);
  const own = moduleTree(byPackage.get('') ?? [], ({ path }) => path);
  byPackage.delete('');
  const modified = modules.flatMap(({ package: name, modified: functions }) =>
    functions.map(({ function: label, added, exact, location }) => {
      const description = `${name}${exact ? '' : ', against another release'}: adds ${added.join(', ')}`;
      return { label, description, icon: 'warning', location: location ?? undefined };
    }),
  );
  const packages = [...byPackage].sort(([a], [b]) => a.localeCompare(b)).map(([name, inside]) => packageRow(name, inside));
  const heading = (label: string, children: Row[]) => (children.length > 0 ? [{ label, description: grouped(children.length), children, expanded: true }] : []);
  return [...own, ...heading('Modified in packages', modified), ...heading('Packages', packages)];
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
