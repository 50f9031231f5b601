// The reader's place and notes through changes, graphs, and Source Control.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually, until } from './editor.mjs';
import { asar, compileModule, put } from './launch.mjs';
import { suite } from './suite.mjs';

const handlers = (...names) =>
  compileModule(`const { ipcMain } = require("electron");
${names.map((name) => `ipcMain.handle("${name}", function ${name}(event, items) {
  for (const item of items) if (item.isOpen) try { item.close("<img src=x> ${name}"); } catch (error) { console.log(error); }
  return "${name} done";
});`).join('\n')}`);
const many = Array.from({ length: 12 }, (_, number) => `task${number}`);
const chores = many.map((name) => name.replace('task', 'chore'));

const test = suite({
  prepare: (folder) =>
    put(folder, {
      'app.asar': asar({ 'main/index.jsc': handlers('packed') }),
      'built.jsc': handlers(...many),
      'cut.jsc': handlers(...chores),
      'drawn.jsc': handlers('sweep'),
      'moved.jsc': compileModule('greet("first wording"); greet("stays");'),
      'wide.jsc': compileModule(`exports.pick = function pick(kind) { ${Array.from({ length: 250 }, (_, arm) => `if (kind.is${arm}) kind.do${arm}();`).join('')} };`),
    }),
});

async function openJavaScript(editor, name) {
  await editor.open(`${name}.jsc`);
  await editor.chord('j');
  await until(editor.activeTab, /\.js\.jscls$/);
  await editor.run('View: Keep Editor');
}

test("Ctrl+T works as the first action, and an entry's tab has its name", async (editor) => {
  // The extension is activated a moment after the window shows.
  await eventually(async () => {
    await editor.keys.press('Escape');
    await editor.keys.press('Control+t');
    await editor.input.fill('#packed');
    await until(editor.pickList, /^packed/, 8000);
  });
  await editor.pick(/^packed/);
  await until(editor.line, /function packed/);
  await until(editor.position, /Col (?!1\b)/);
  await until(editor.activeLabel, /^main\/index\.jsc · \w+$/);
});

test('a note lands where it was meant, and the place and the Overview outlast a rebuild and a deletion', async (editor) => {
  await openJavaScript(editor, 'built');
  await editor.showLists('Overview');
  await until(editor.rowText('Overview'), /task9/);
  await editor.group.locator('.tab.active').click();
  await editor.find('task9(');
  await editor.keys.press('F2');
  await editor.answer(/Your name/, 'ninth');
  await editor.input.waitFor({ state: 'hidden' });
  await editor.keys.press('ArrowDown');
  await editor.keys.press('Control+/');
  await editor.answer(/Your comment/, 'each item');
  await until(editor.text, /function ninth\(.*\n.*each item\n.*for \(/);
  await editor.rows('Overview').filter({ hasText: /^\s*"?task11/ }).click();
  await until(editor.line, /"task11"/);

  await editor.find('task9 done');
  put(editor.folder, { 'built.jsc': handlers('added', ...many) });
  await until(editor.rowText('Overview'), /added/);
  await until(editor.position, /^Ln 1\d\d,/);
  await until(editor.line, /task9 done/);

  fs.renameSync(join(editor.folder, 'built.jsc'), join(editor.folder, 'away'));
  await until(editor.status, /^Deleted/);
  await editor.reload();
  await until(editor.text, /built\.jsc/);
  fs.renameSync(join(editor.folder, 'away'), join(editor.folder, 'built.jsc'));
  await until(editor.line, /task9 done/);
});

test('the place outlasts a switch of tabs while the cache is cut short, which the page owns up to', async (editor) => {
  await openJavaScript(editor, 'cut');
  await editor.find('chore10 done');
  put(editor.folder, { 'cut.jsc': handlers(...chores).subarray(0, 900) });
  await until(editor.text, /cut short/);
  await editor.tab('cut.stream.').click();
  await until(editor.activeTab, /^cut\.stream/);
  await editor.tab('cut.js.').click();
  await until(editor.activeTab, /^cut\.js/);
  put(editor.folder, { 'cut.jsc': handlers(...chores) });
  await until(editor.line, /chore10 done/);
});

test('an unplaced note shows the code that it was on, and is reattached at the cursor', async (editor) => {
  await openJavaScript(editor, 'moved');
  await editor.find('first wording');
  await editor.keys.press('Control+/');
  await editor.answer(/Your comment/, 'the greeting');
  await until(editor.text, /the greeting/);
  put(editor.folder, { 'moved.jsc': compileModule('greet("stays"); hail("second wording");') });
  await editor.showLists('Notes');
  await until(editor.rowText('Notes'), /the greeting.*unplaced.*\n.*greet\("first wording"\)/);
  await editor.group.locator('.tab.active').click();
  await editor.find('second wording');
  const note = editor.rows('Notes').filter({ hasText: 'the greeting' });
  await note.hover();
  await note.locator('[aria-label="Reattach Note at the Cursor"]').click();
  await until(editor.text, /the greeting\n.*second wording/);
});

test('a graph of 500 blocks opens legibly at the cursor, and pans and zooms', async (editor) => {
  await openJavaScript(editor, 'wide');
  await editor.find('do200(');
  await editor.chord('g');
  const graph = editor.graph();
  await until(() => graph.locator('.node').count(), /^50\d$/);
  const current = graph.locator('.node.current');
  await until(() => current.textContent(), /do200/);
  const before = await current.boundingBox();
  const [x, y] = [before.x + before.width / 2, before.y + before.height / 2];
  await editor.page.mouse.move(x, y);
  await editor.page.mouse.down();
  await editor.page.mouse.move(x, y + 100, { steps: 2 });
  await editor.page.mouse.up();
  await eventually(async () => assert.equal(Math.round((await current.boundingBox()).y - before.y), 100));
  await editor.page.mouse.wheel(0, 300);
  await eventually(async () => assert.ok((await current.boundingBox()).width < before.width * 0.9));
  await current.locator('text', { hasText: 'do200' }).click();
  await until(editor.line, /do200\(/);
});

test('the flow graph marks loops and handlers, keeps strings as text, and leads to the code', async (editor) => {
  await openJavaScript(editor, 'drawn');
  await editor.find('isOpen');
  await editor.chord('g');
  const graph = editor.graph();
  await until(() => graph.locator('.node.loop .title').allTextContents(), /loop/);
  await until(() => graph.locator('.node.handler .title').allTextContents(), /catch/);
  await graph.getByRole('button', { name: 'Show the whole graph' }).click();
  assert.equal(await graph.locator('img').count(), 0);
  await graph.locator('text', { hasText: '<img src=x>' }).dispatchEvent('click');
  await until(editor.line, /<img src=x> sweep/);
});

test('a changed cache in Source Control is compared with the committed one', async (editor, t) => {
  t.after(() => editor.configure({}));
  const git = (...args) => execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: editor.folder, stdio: 'pipe' });
  git('init');
  git('add', 'drawn.jsc');
  git('commit', '--message', 'Add a cache');
  put(editor.folder, { 'drawn.jsc': handlers('sweep', 'fresh') });
  editor.configure({ 'git.enabled': true, 'git.untrackedChanges': 'hidden' });
  await editor.reload();
  await editor.showSide('Source Control');
  await editor.group.hover();
  await editor.page.locator('.scm-view .monaco-list-row', { hasText: 'drawn.jsc' }).click();
  await until(editor.tabs, /^drawn\.jsc \(committed\) ↔ drawn\.jsc[^\n]*$/);
  await until(() => editor.markedLines('.editor.modified', '.line-insert'), /function fresh/);
});
