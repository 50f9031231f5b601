// Reading and annotating the decompiled JavaScript.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { compileSample } from '../../../samples.mjs';
import { eventually, until } from './editor.mjs';
import { compileModule, put } from './launch.mjs';
import { suite } from './suite.mjs';

const shop = compileModule(`
function tax(amount) { return amount * 1.19; }
function total(order) { console.log("pricing"); return tax(order.price) + 5; }
exports.total = total;
exports.gross = function gross(net) { return tax(net); };`);

const reader = compileSample('exports.load = (a) => { const b = require("fs").readFileSync(a, "utf8"); console.log(b); return JSON.parse(b); };');

const test = suite({
  prepare: (folder) =>
    put(folder, { 'shop.jsc': shop, 'reader.jsc': reader, 'looks.jsc': shop, 'sides.jsc': shop, 'installed/locked.jsc': shop, 'carried.jsc': shop, 'long.jsc': 'caches/node-24.12.0/sample.jsc' }),
});

async function openJavaScript(editor, name) {
  await editor.open(`${name}.jsc`);
  await editor.group.locator('.editor-actions [aria-label^="Go to JavaScript"]').click();
  await until(editor.activeTab, new RegExp(`^${name}\\.js\\.jscls$`));
}

/** Puts the cursor on the parameter of tax, which is the last word before the factor. */
async function findAmount(editor) {
  await editor.find('* 1.19');
  for (let step = 0; step < 2; step++) await editor.keys.press('ArrowLeft');
}

async function rename(editor, name) {
  await editor.keys.press('F2');
  await editor.answer(/Your name/, name);
}

test('follow a call, list callers, rename, comment, reload, and go to the bytecode and back', async (editor) => {
  await openJavaScript(editor, 'shop');
  await editor.find('tax(', { after: 'pricing' });
  await editor.keys.press('F12');
  await until(editor.line, /function tax\(/);

  await editor.keys.press('Shift+Alt+h');
  await until(() => editor.textOf('.sidebar .monaco-list-row'), /^tax(?=[^]*total)(?=[^]*gross)/);

  await editor.group.locator('.tab.active').click();
  await findAmount(editor);
  await rename(editor, 'class');
  await until(editor.question, /reserved|keyword|identifier/);
  await editor.answer(/./, 'netPrice');
  await until(editor.text, /function tax\(netPrice\)/);
  await until(editor.line, /return netPrice \* 1\.19/);
  await editor.keys.press('Control+/');
  await editor.answer(/Your comment/, 'German VAT');
  await until(editor.text, /\/\/.* German VAT\n.*return netPrice/);

  await editor.reload();
  await until(editor.text, /function tax\(netPrice\)[^]*German VAT/);
  await editor.find('* 1.19');
  await editor.chord('j');
  await until(editor.activeTab, /^shop\.code\.jscls$/);
  await until(editor.line, / Mul /);
  await editor.chord('j');
  await until(editor.activeTab, /^shop\.js\.jscls$/);
  await until(editor.line, /return netPrice \* 1\.19/);
  await editor.command('Go to Bytes');
  await until(editor.activeTab, /^shop\.stream\.jscls$/);
  await until(editor.line, /^[\da-f]{8} /);

  await editor.showLists('Notes');
  await editor.rows('Notes').filter({ hasText: 'netPrice' }).first().click();
  await until(editor.line, /netPrice/);
  const comment = editor.rows('Notes').filter({ hasText: 'German VAT' });
  await comment.hover();
  await comment.locator('[aria-label="Remove Note"]').click();
  await editor.page.locator('.monaco-dialog-box .monaco-button', { hasText: /^Remove$/ }).click();
  await until(editor.rowText('Notes'), /^(?![^]*German).*netPrice/);
  await until(editor.text, /^(?![^]*German)[^]*netPrice/);
  assert.doesNotMatch(editor.windowLog(), /Invalid Semantic Tokens/i);
});

test('it is coloured as JavaScript, names look like their origin, and nothing complains', async (editor, t) => {
  t.after(() => editor.configure({}));
  await openJavaScript(editor, 'looks');
  const [, madeUp] = await until(editor.text, /function total\((\w+)\)/);
  await findAmount(editor);
  await editor.hover(/made.up/i);
  await rename(editor, 'mine');
  // The themes' own colours for `function`, `return`, a string and a number.
  for (const [theme, ...expected] of [
    ['Dark Modern', 'rgb(86, 156, 214)', 'rgb(197, 134, 192)', 'rgb(206, 145, 120)', 'rgb(181, 206, 168)'],
    ['Light Modern', 'rgb(0, 0, 255)', 'rgb(175, 0, 219)', 'rgb(163, 21, 21)', 'rgb(9, 134, 88)'],
  ]) {
    editor.configure({ 'workbench.colorTheme': theme });
    await eventually(async () => {
      assert.deepEqual(await Promise.all([/^\s*function\s*$/, /^\s*return\s*$/, /pricing/, /^1\.19$/].map(editor.colourOf)), expected);
      const looks = await Promise.all(['tax', madeUp, 'mine'].map((name) => editor.lookOf(new RegExp(`^${name}$`))));
      assert.deepEqual(looks.map(({ italic, bold }) => [italic, bold]), [[false, false], [true, false], [false, true]]);
    });
  }
  await until(() => editor.textOf('[id="status.editor.mode"]'), /Decompiled JavaScript/);
  await until(editor.problems, /^0 0$/);
});

test('a made-up name says why it is that one, and F2 offers the next best', async (editor) => {
  await openJavaScript(editor, 'reader');
  await editor.find(', "utf8"');
  for (let step = 0; step < 2; step++) await editor.keys.press('ArrowLeft');
  await editor.hover(/Made-up[^]*Why this one/);
  await editor.keys.press('F2');
  const [, offered] = await until(editor.pickList, /(\w+?)\s*made up/);
  await editor.pick('made up');
  await until(editor.line, new RegExp(`readFileSync\\(${offered},`));
});

test('side by side, the cursor in one view marks its place in the other', async (editor) => {
  await openJavaScript(editor, 'sides');
  await editor.find('* 1.19');
  await editor.chord('b');
  await until(editor.activeTab, /^sides\.code\.jscls$/);
  const marked = (name) => () => editor.markedLines(`.monaco-editor[data-uri$="${name}"]`, '.view-overlays [class*="TextEditorDecorationType"]');
  await until(marked('sides.js.jscls'), /^.*\* 1\.19;$/);
  await editor.find('"pricing"');
  await until(marked('sides.js.jscls'), /^.*"pricing".*$/);

  await editor.tab('sides.js.jscls').click();
  await editor.find('+ 5');
  await until(marked('sides.code.jscls'), /AddSmi \[5\]/);
  await until(marked('sides.js.jscls'), /^$/);
});

test('a setting picks the view of a double click, and another the folder for notes', async (editor, t) => {
  t.after(() => editor.configure({}));
  editor.configure({ 'jscls.defaultView': 'js', 'jscls.notesFolder': 'my notes', 'breadcrumbs.enabled': false });
  await editor.doubleClick('long.jsc');
  await until(editor.activeTab, /^long\.\w+\.jscls$/);
  // The settings have been read once the breadcrumbs are gone.
  await editor.group.locator('.breadcrumbs-control').waitFor({ state: 'hidden' });
  await (await editor.explorerRow('installed')).click();
  await editor.open('locked.jsc', 'js');
  await findAmount(editor);
  await rename(editor, 'elsewhere');
  await until(editor.text, /elsewhere \* 1\.19/);
  assert.deepEqual(fs.readdirSync(join(editor.folder, 'installed')), ['locked.jsc']);
  assert.ok(fs.readdirSync(join(editor.folder, 'my notes')).some((name) => name.endsWith('.json')));
});

test('notes go with a cache that is renamed in the explorer', async (editor) => {
  await openJavaScript(editor, 'carried');
  await findAmount(editor);
  await rename(editor, 'kept');
  await until(editor.text, /kept \* 1\.19/);
  await editor.renameInExplorer('carried.jsc', 'arrived.jsc');
  await until(editor.activeTab, /^arrived\.js\.jscls$/);
  await until(editor.text, /kept \* 1\.19/);
});

test('the side view leads to the JavaScript, and references name their functions', async (editor) => {
  await editor.open('sides.jsc');
  await editor.showLists('Functions');
  const row = editor.rows('Functions').filter({ hasText: /^\s*tax/ });
  await row.hover();
  await row.locator('[aria-label="Show as JavaScript"]').click();
  await until(editor.activeTab, /^sides\.js\.jscls$/);
  await until(editor.line, /function tax\(/);
  await editor.find('tax(');
  await editor.command('List References with Their Functions…');
  await until(editor.pickList, /tax\(.*\+ 5;\s*total[^]*tax\(.*\s*\S*gross/);
});
