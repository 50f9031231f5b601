import assert from 'node:assert/strict';
import { test } from 'node:test';
import { functionRows, inFolders, sizeRows, statusOf, stringRows } from '../../src/rows';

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

test('60,000 strings are cut into folders, and none is lost', () => {
  const rows = stringRows(Array.from({ length: 60_001 }, (_, index) => ({ text: `"${index}"`, uses: 1 })));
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
