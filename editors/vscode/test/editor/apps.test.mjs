// Whole apps: their tree and overview, search, comparison and stack traces.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { wrapped } from '../../../samples.mjs';
import { until } from './editor.mjs';
import { asar, compileModule, editorNode, put, testdata } from './launch.mjs';
import { sample, suite } from './suite.mjs';

const main = compileModule(`
const { ipcMain: bus } = require("electron");
const store = require("./store");
bus.handle("window:close", () => store.save("closing"));`);

const store = (limit) => `exports.save = function save(text) { return text.shorten(0, ${limit}); };
exports.recall = function recall() { return "needle in the store"; };`;
const broken = 'exports.total = (order) => order.items.length * order.price.net';

const test = suite({
  prepare: (folder) =>
    put(folder, {
      'one/app.asar': asar({ 'main.jsc': main, 'store.jsc': compileModule(store(100)), 'odd.jsc': fs.readFileSync(testdata(sample)) }),
      'old.asar': asar({ 'main.jsc': main, 'store.jsc': compileModule(store(100)) }),
      'new.asar': asar({ 'main.jsc': main, 'store.jsc': compileModule(`exports.added = function added() {};\n${store(250)}`) }),
      'broken.jsc': compileModule(broken),
    }),
});

test("an app's tree and overview lead into caches that were never opened", async (editor) => {
  await editor.contextMenu(await editor.explorerRow('one'), 'Survey App');
  await until(editor.rowText('App'), /app\.asar\n.*main\.jsc.*V8 12\.4.*\n.*odd\.jsc.*V8 13\.6.*unlike most.*\n.*store\.jsc/);
  const rowHeight = 22;
  assert.ok((await editor.pane('Overview').boundingBox()).height > 15 * rowHeight);
  await editor.rows('App').filter({ hasText: 'store.jsc' }).click();
  await until(editor.activeTab, /^store\.id-[\w-]+\.stream\.jscls$/);

  await editor.showLists('Overview');
  await until(editor.rowText('Overview'), /Required modules[^]*electron[^]*IPC channels/);
  await editor.rows('Overview').filter({ hasText: /^\s*"?window:close/ }).click();
  await until(editor.activeTab, /^main\.id-[\w-]+\.js\.jscls$/);
  await until(editor.line, /handle\("window:close"/);

  await editor.find('save(');
  await editor.keys.press('F12');
  await until(editor.activeTab, /^store\.id-[\w-]+\.js\.jscls$/);
  await until(editor.line, /function save\(/);
});

test('search and symbols cover the entries that are not open', async (editor) => {
  await editor.openEntry('old.asar', 'main.jsc');
  await editor.command('Search All Caches of the App…');
  await editor.answer(/all caches in old\.asar/, 'NEEDLE');
  await until(editor.pickList, /^.*needle in the store.*\s*\S*recall · \S*store\.jsc$/);
  await editor.pick('needle');
  await until(editor.activeTab, /^store\.id-/);
  await until(editor.line, /needle in the store/);

  await editor.keys.press('Control+t');
  await editor.input.fill('#added');
  await editor.pick(/^added|exports\.added/);
  await until(editor.line, /added/);
});

test("Compare shows only the functions that differ, under the entries' names", async (editor) => {
  await editor.openEntry('new.asar', 'store.jsc');
  await editor.run('View: Keep Editor');
  await editor.openEntry('old.asar', 'store.jsc');
  await editor.command('Compare Two Caches…');
  await editor.pick('store.jsc in new.asar');
  await until(editor.activeTab, /store\.jsc.*old.* ↔ .*store\.jsc.*new/);
  await until(() => editor.markedLines('.editor.modified', '.line-insert'), /^(?=[^]*function added)[^]*shorten\(0, 250\)/);
  await until(() => editor.markedLines('.editor.original', '.line-delete'), /shorten\(0, 100\)/);
  assert.doesNotMatch(await editor.text(), /needle/);
  await until(() => editor.colourOf(/^\s*return\s*$/), /rgb\(197, 134, 192\)/);
});

test('the position that Node prints in a stack trace leads to the expression that threw', async (editor) => {
  const run = 'const e = {}; vm.runInThisContext(fs.readFileSync(0, "utf8"))(e); try { e.total({ items: [] }) } catch (error) { console.log(error.stack) }';
  const trace = execFileSync(editorNode, ['-e', run], { input: wrapped(broken), encoding: 'utf8' });
  await editor.open('broken.jsc');
  await editor.command('Go to Stack Trace Position…');
  await editor.answer(/stack trace/, trace.replaceAll('\n', ' '));
  await until(editor.activeTab, /^broken\.js\.jscls$/);
  const { input: line } = await until(editor.line, /\.price\.net/);
  const [, column] = await until(editor.position, /Col (\d+) \(\d+ selected/);
  assert.match(line.slice(0, column - 1), /\.price\.net$/);
});
