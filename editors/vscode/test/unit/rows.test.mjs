import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cacheRows, moduleRows, overviewRows, traceRows } from '../../src/appRows';
import { functionRows, inFolders, noteRows, sameRowIn, sizeRows, statusOf, stringRows } from '../../src/rows';

const outline = (rows) => rows.map((row) => (row.children ? { [row.label]: outline(row.children) } : row.label));

test('functions nest under their parents, and lone wrappers start open', () => {
  const entries = [['top', -1], ['wrapper', 0], ['a', 1], ['inner', 2], ['b', 1]];
  const roots = functionRows(entries.map(([name, parent]) => ({ name, parent })));
  assert.deepEqual(outline(roots), [{ top: [{ wrapper: [{ a: ['inner'] }, 'b'] }] }]);
  const [wrapper] = roots[0].children;
  assert.deepEqual([roots[0].expanded, wrapper.expanded, wrapper.children[0].expanded], [true, true, undefined]);
});

test('a chain of 15,000 nested functions opens only its first levels', () => {
  let [row] = functionRows(Array.from({ length: 15_000 }, (_, index) => ({ name: 'f', parent: index - 1 })));
  let open = 0;
  for (; row.expanded; row = row.children[0]) open++;
  assert.equal(open, 3);
});

test('60,000 rows are cut into folders, and none is lost', () => {
  const rows = Array.from({ length: 60_001 }, (_, index) => ({ label: `"${index}"` }));
  const folders = inFolders(rows);
  assert.deepEqual([folders.length, folders[1].label, folders[1].description], [121, '501–1,000', 'from "500"']);
  assert.deepEqual(folders.flatMap((folder) => inFolders(folder.children)), rows);
});

test('sizes are shares of all objects', () => {
  const types = [{ name: 'A', count: 1, bytes: 3000 }, { name: 'B', count: 2, bytes: 1000 }];
  const [byType, byFunction] = sizeRows({ types, functions: [{ name: 'f', bytes: 100 }] });
  assert.equal(byType.children[0].description, '3,000 bytes, 75.0%, 1 object');
  assert.equal(byFunction.children[0].description, '100 bytes, 2.5%');
});

test('the status owns up to inferred names', () => {
  const info = { v8: '13.6.233.17', page: 2, pages: 3, readOnly: { total: 1200, named: 1100, inferred: 40, source: 'a table' } };
  assert.equal(statusOf(info).text, 'V8 13.6.233.17 · 1,100/1,200 names (40 inferred) · page 2/3');
  assert.equal(statusOf({ v8: '6.2.414', page: 1, pages: 1, readOnly: { total: 0 } }).text, 'V8 6.2.414');
});

for (const total of [0, 500, 501, 400_001]) {
  test(`${total} strings are fetched a folder at a time, and none is lost`, async () => {
    let fetched = 0;
    const roots = await stringRows(async (start, count) => {
      fetched += count;
      return { total, strings: Array.from({ length: Math.min(count, total - start) }, (_, index) => ({ text: start + index, uses: 1 })) };
    });
    assert.equal(fetched, total === 500 ? 501 : 1);
    let next = 0;
    const walk = async (rows) => {
      assert.ok(rows.length <= 500);
      for (const row of rows) {
        if (row.load) await walk(await row.load());
        else assert.equal(row.label, next++);
      }
    };
    await walk(roots);
    assert.equal(next, total);
  });
}

test('an unplaced note says so and leads nowhere, and a problem with the file comes first', () => {
  const notes = [{ id: 'n', kind: 'name', text: 'rate', target: 'parameter 1 of tax (unplaced: it is gone)', code: 'function tax(a) {', location: null }];
  const [problem, row] = noteRows({ problem: 'damaged', notes });
  assert.deepEqual([problem.label, row.kind, row.children[0].label, row.location, row.note], ['damaged', 'unplaced', 'function tax(a) {', undefined, 'n']);
});

test("an app's caches stand in their folders, and the odd one out is marked", () => {
  const caches = [['res/app.asar/a.jsc', '13'], ['res/app.asar/lib/b.jsc', '13'], ['c.jsc', '12']];
  const roots = cacheRows(caches.map(([path, v8]) => ({ path, v8, bytes: 1, problem: '' })));
  assert.deepEqual(outline(roots), [{ 'res/app.asar': ['a.jsc', { lib: ['b.jsc'] }] }, 'c.jsc']);
  assert.deepEqual([roots[0].children[0].description, roots[1].description], ['V8 13, 1 byte', 'V8 12, unlike most, 1 byte']);
});

test('the overview keeps a computed value, and a kind that it has no heading for', () => {
  const roots = overviewRows([{ kind: 'novel', value: 'x', package: '' }, { kind: 'require', value: 'name', computed: true, path: 'a.jsc', package: '' }]);
  assert.deepEqual(outline(roots), [{ 'Required modules': ['name'] }, { novel: ['x'] }]);
  assert.equal(roots[0].children[0].description, 'computed · a.jsc');
});

test("the overview has the app's own rows first, its packages folded, and last what was not read", () => {
  const fact = (kind, value, name = '') => ({ kind, value, package: name });
  const roots = overviewRows([fact('unread', 'cut short'), fact('url', 'https://a.example', 'axios'), fact('ipc', 'save')]);
  assert.deepEqual(outline(roots), [{ 'IPC channels': ['save'] }, { 'In packages': [{ axios: [{ URLs: ['https://a.example'] }] }] }, { 'Not read': ['cut short'] }]);
  assert.equal(roots[1].expanded, false);
});

test('a trace without flows says what it looked at, and what it could not read', () => {
  const roots = traceRows({ sources: 2, flows: [], unfollowed: [], unread: [{ problem: 'cut short', package: '' }] });
  assert.deepEqual(outline(roots), ['No flow was found from 2 handlers of outside input.', { 'Not read': ['cut short'] }]);
});

test('an empty file is not called deleted', () => {
  assert.match(statusOf({ v8: '1', pages: 1, missing: true, empty: true }).text, /^Empty/);
});

test('a row is found again in a new list, and never taken for its twin', () => {
  const list = (...channels) => [{ label: 'IPC', description: String(channels.length), children: channels.map((label) => ({ label, children: [{ label: 'Handler' }] })) }];
  const [old, fresh] = [list('open', 'save', 'twin'), list('added', 'open', 'save', 'twin', 'twin')];
  assert.equal(sameRowIn(fresh, old, old[0].children[1].children[0]), fresh[0].children[2].children[0]);
  assert.equal(sameRowIn(fresh, old, old[0].children[2]), undefined);
});

test("a bundle lists the app's own modules, then what is modified in packages, then those", () => {
  const module = (path, name = '', modified = []) => ({ path, package: name, bytes: 10, versions: ['1.0.0'], modified });
  const rows = moduleRows([module('main.js'), module('node_modules/ws/lib/a.js', 'ws', [{ function: 'send', added: ['fetch'] }]), module('src/store.js'), module('node_modules/ms/index.js', 'ms')]);
  assert.deepEqual(outline(rows), ['main.js', { src: ['store.js'] }, { 'Modified in packages': ['send'] }, { Packages: [{ ms: ['index.js'] }, { ws: [{ lib: ['a.js'] }] }] }]);
});
