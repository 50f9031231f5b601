// What the side view says of a whole app.
import type { AppPlace, CacheEntry, Fact, Flow, Handled, ModuleEntry, Step, Trace } from './protocol';
import type { Row } from './rows';
import { counted, grouped } from './text';

/** A row above some others, or nothing if there are none. */
function heading(label: string, children: Row[], expanded = true): Row[] {
  return children.length > 0 ? [{ label, description: grouped(children.length), children, expanded }] : [];
}

function groupedBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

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
export function cacheRows(entries: CacheEntry[]): Row[] {
  const caches = entries.filter(({ isContainer }) => !isContainer);
  const unread = entries.filter(({ isContainer }) => isContainer).map(({ path, problem, location }) => ({ label: problem, description: path, icon: 'error', location }));
  if (entries.length === 0) return [{ label: 'No code cache is in here.' }];
  const counts = new Map<string, number>();
  for (const { v8 } of caches) if (v8) counts.set(v8, (counts.get(v8) ?? 0) + 1);
  const [usual] = [...counts].find(([, count]) => count > caches.length / 2) ?? [];
  const rows = inTheirFolders(
    caches.map(({ path, v8, bytes, problem, location }) => {
      const odd = usual !== undefined && v8 !== usual;
      const description = problem || `V8 ${v8}${odd ? ', unlike most' : ''}, ${counted(bytes, 'byte')}`;
      return [path, { description, icon: problem ? 'error' : odd ? 'warning' : 'file-binary', location, kind: 'cache' }];
    }),
  );
  return [...rows, ...heading('Not read', unread)];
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
  const byPackage = groupedBy(modules, (module) => module.package);
  const own = moduleTree(byPackage.get('') ?? [], ({ path }) => path);
  byPackage.delete('');
  const modified = modules.flatMap(({ package: name, modified: functions }) =>
    functions.map(({ function: label, added, exact, location }) => {
      const description = `${name}${exact ? '' : ', against another release'}: adds ${added.join(', ')}`;
      return { label, description, icon: 'warning', location: location ?? undefined };
    }),
  );
  const packages = [...byPackage].sort(([a], [b]) => a.localeCompare(b)).map(([name, inside]) => packageRow(name, inside));
  return [...own, ...heading('Modified in packages', modified), ...heading('Packages', packages)];
}

const headings: Record<string, string> = {
  require: 'Required modules',
  export: 'Exports',
  ipc: 'IPC channels',
  bridge: 'Exposed by contextBridge',
  preload: 'Preload scripts',
  listen: 'Listens on',
  route: 'HTTP routes',
  socket: 'Sockets',
  deeplink: 'Deep links',
  url: 'URLs',
  update: 'Update feeds',
  window: 'Windows',
  page: 'Loaded pages',
  navigation: 'Navigation handlers',
  permission: 'Permission handlers',
  certificate: 'Certificate handlers',
  csp: 'Content security policies',
  switch: 'Command-line switches',
  process: 'Child processes',
  worker: 'Workers',
  eval: 'Evaluated code',
  open: 'Opened externally',
  file: 'Files',
  sql: 'SQL',
  env: 'Environment variables',
  unfollowed: 'Not followed',
  unread: 'Not read',
};

/** Up to this many rows, a list starts unfolded. */
const fewRows = 50;

function rowAt({ function: owner, path, location, edition }: AppPlace, label: string, ...remarks: (string | false)[]): Row {
  return { kind: 'fact', label, description: [...remarks, owner, path].filter(Boolean).join(' · '), location: location ?? undefined, edition };
}

function handlerRow(label: string, { handler, handlerEdition }: Handled): Row {
  return handler ? { kind: 'handler', label, icon: 'symbol-function', location: handler, edition: handlerEdition } : { label, description: 'no handler is known' };
}

function factRow(fact: Fact): Row {
  const { value, detail, computed, inferred, options = [], channels = [], handler } = fact;
  const row = rowAt(fact, value, computed && 'computed', inferred && 'inferred', detail);
  const children = [
    ...options.map(({ name, value: written, effective, reason }) => ({ ...row, label: name, description: effective ? `${written}, so ${effective}: ${reason}` : written })),
    ...channels.map((channel) => handlerRow(channel.name, channel)),
    ...(handler ? [handlerRow('Handler', fact)] : []),
  ];
  return { ...row, icon: computed ? 'question' : undefined, ...(children.length > 0 && { children }) };
}

function byKind(facts: Fact[]): Row[] {
  const groups = groupedBy(facts, ({ kind }) => kind);
  const kinds = new Set([...Object.keys(headings), ...groups.keys()]);
  return [...kinds].flatMap((kind) => heading(headings[kind] ?? kind, groups.get(kind)?.map(factRow) ?? [], facts.length <= fewRows));
}

/** The app's own rows, and one folded row that has those of its packages. */
function ownFirst<T extends { package: string }>(items: T[], rowsOf: (items: T[]) => Row[]): Row[] {
  const byPackage = groupedBy(items, (item) => item.package);
  const own = rowsOf(byPackage.get('') ?? []);
  byPackage.delete('');
  const packages = [...byPackage].map(([name, inside]) => ({ label: name, description: grouped(inside.length), icon: 'package', children: rowsOf(inside) }));
  return [...own, ...heading('In packages', packages, false)];
}

/** The facts under a heading for each kind, and last what is missing from them. */
export function overviewRows(facts: Fact[]): Row[] {
  if (facts.length === 0) return [{ label: 'Nothing is required, exported or contacted.' }];
  const isOwnGap = ({ kind, package: name }: Fact) => !name && (kind === 'unfollowed' || kind === 'unread');
  return [...ownFirst(facts.filter((fact) => !isOwnGap(fact)), byKind), ...byKind(facts.filter(isOwnGap))];
}

const stepIcons: Record<string, string> = { source: 'sign-in', sink: 'flame', check: 'shield' };

function stepRow(step: Step): Row {
  return { ...rowAt(step, step.text, step.what), icon: stepIcons[step.what] ?? 'arrow-down' };
}

function flowRow({ source, sourceKind, sink, detail, inferred, steps, checks }: Flow): Row {
  const description = [sourceKind, detail, inferred && 'inferred', checks.length > 0 && counted(checks.length, 'check')].filter(Boolean).join(' · ');
  return { kind: 'flow', source, label: `${source} → ${sink}`, description, children: [...steps, ...checks].map(stepRow) };
}

/** Each flow with its steps, and last what may hide more. */
export function traceRows({ sources, flows, unfollowed, unread }: Trace): Row[] {
  const lost = (steps: typeof unfollowed) => steps.map((step) => rowAt(step, step.text, `the input of ${step.sources.join(', ')} ${step.what}`));
  const missing = (parts: typeof unread) => parts.map((part) => rowAt(part, part.problem));
  return [
    ...(flows.length > 0 ? ownFirst(flows, (some) => some.map(flowRow)) : [{ label: `No flow was found from ${counted(sources, 'handler')} of outside input.` }]),
    ...heading('Not followed', ownFirst(unfollowed, lost), unfollowed.length <= fewRows),
    ...heading('Not read', ownFirst(unread, missing), unread.length <= fewRows),
  ];
}
