// The side view, and the commands that take other files.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually, until } from './editor.mjs';
import { compile, editorNode, put } from './launch.mjs';
import { sample, suite } from './suite.mjs';

const hostile = '$(bug) [click](command:workbench.action.reloadWindow) <b>bold</b>';
const price = (rate) => `function tax(x) { return x * 2 } function label() { return ${JSON.stringify(rate)} }`;
const many = Array.from({ length: 15_000 }, (_, i) => `function f${i}(o) { return o.a${i} + o.b${i} + "c${i}" }`).join('\n');

const test = suite({
  prepare: (folder) =>
    put(folder, {
      'app.jsc': sample,
      'linked.jsc': sample,
      'linked.js': 'programs/sample.js',
      'original.js': 'programs/sample.js',
      'other.js': 'programs/classic.js',
      'old.jsc': compile(price('old rate')),
      'new.jsc': compile(`var padding = 1;\n${price('new rate')}`),
      'own.jsc': compile('"abc".padStart(4)'),
      'hostile.jsc': compile(`var o = { ${JSON.stringify(hostile)}() { return 1 } }`),
      'many.jsc': compile(many),
    }),
});

test('each list of the side view leads into the cache', async (editor) => {
  await editor.open('app.jsc');
  await editor.showLists('Summary', 'Functions');
  await until(editor.rowText('Summary'), /V8\s*13\.6\.233\.17/);
  await editor.rows('Summary').filter({ hasText: 'read-only names' }).click();
  await until(editor.line, /read_only_checksum/);
  await editor.rows('Functions').filter({ hasText: /^\s*makeCounter/ }).click();
  await until(editor.line, /^function makeCounter/);
  await editor.rows('Functions').filter({ hasText: /^\s*makeCounter/ }).locator('.monaco-tl-twistie').click();
  await editor.rows('Functions').filter({ hasText: /^\s*next/ }).click();
  await until(editor.line, /^function next/);

  await editor.showLists('Strings');
  await editor.rows('Strings').filter({ hasText: '"padStart"' }).click();
  await until(editor.line, /"padStart"/);

  await editor.showLists('Bytes');
  await editor.rows('Bytes').filter({ hasText: /^\s*ScopeInfo/ }).click();
  await until(editor.line, /NewObject #\d+ ScopeInfo/);
  await editor.rows('Bytes').filter({ hasText: 'By function' }).click();
  await editor.rows('Bytes').filter({ hasText: /^\s*parsePrice/ }).click();
  await until(editor.line, /parsePrice/);
});

test('15,000 functions and 60,000 strings stay within reach, and only the strings on show are fetched', async (editor, t) => {
  t.after(() => editor.configure({}));
  await editor.open('many.jsc');
  await editor.showLists('Functions');
  await editor.rows('Functions').filter({ hasText: '14,501–15,000' }).click();
  await editor.rows('Functions').filter({ hasText: /^\s*f14501/ }).click();
  await until(editor.line, /^function f14501\(/);
  // Only from here on, since the trace of a page is long.
  editor.configure({ 'jscls.trace.server': 'verbose' });
  await editor.find('f14501');
  await until(() => editor.hover(/f14501/).then(editor.log), /Sending request 'textDocument\/hover/);
  await editor.showLists('Strings');
  await editor.rows('Strings').filter({ hasText: /^\s*5,001–5,500/ }).click();
  const row = editor.rows('Strings').filter({ hasText: /^\s*"[a-f]\d+"/ }).first();
  const [text] = await until(() => row.textContent(), /"\w+"/);
  await eventually(() => assert.equal(editor.log().match(/"uses":/g)?.length, 501));
  editor.configure({});
  await row.click();
  await until(editor.line, new RegExp(text));
});

test('a hostile name stays text in rows, tooltips and pickers', async (editor) => {
  const literal = /\$\(bug\) \[click\]\(command:/;
  const assertInert = async (selector) => {
    await until(() => editor.textOf(selector), literal);
    assert.equal(await editor.page.locator(selector).locator('.codicon-bug, b, a[data-href]').count(), 0);
  };
  await editor.open('hostile.jsc');
  await editor.showLists('Functions', 'Strings');
  await assertInert('.sidebar');
  await editor.rows('Strings').filter({ hasText: 'bug' }).hover();
  await assertInert('.monaco-hover:visible');

  await editor.command('Search the Whole Cache…');
  await editor.answer(/Text to find/, 'bug');
  await assertInert('.quick-input-list');
  await editor.pick('String');
  await editor.find('NewObject');
  await editor.keys.press('Control+t');
  await editor.input.fill('#click');
  await assertInert('.quick-input-list');
});

test('a view is exported, but never onto the cache', async (editor) => {
  await editor.open('app.jsc');
  await editor.command('Switch Between Stream and Code');
  await until(editor.activeTab, /code\.jscls/);
  await editor.command('Export View to File…');
  await editor.chooseFile('Export the code view', join(editor.folder, 'listing; $x.txt'));
  await until(editor.notifications, /Exported to/);
  assert.match(fs.readFileSync(join(editor.folder, 'listing; $x.txt'), 'utf8'), /function banner[^]*"padStart"/);

  const cache = join(editor.folder, 'app.jsc');
  const before = fs.readFileSync(cache);
  await editor.command('Export View to File…');
  await editor.chooseFile('Export the code view', cache, { replace: true });
  // VS Code shows no toast for a fourth message within a second.
  await editor.run('Notifications: Show Notifications');
  await until(editor.notifications, /cache/);
  assert.deepEqual(fs.readFileSync(cache), before);
});

test('a comparison of bytecode shows only real changes', async (editor) => {
  await editor.open('new.jsc');
  await editor.open('old.jsc');
  await editor.command('Compare the Bytecode of Two Caches…');
  await editor.pick('new.jsc');
  await until(editor.activeTab, /^old\.jsc ↔ new\.jsc$/);
  const changed = (side, mark) => () => editor.markedLines(`.editor.${side}`, mark);
  await until(changed('modified', '.line-insert'), /"new rate"/);
  // The new source has moved tax, without changing it.
  const [removed] = await until(changed('original', '.line-delete'), /[^]*"old rate"[^]*/);
  assert.doesNotMatch(removed, /function tax\(|Mul/);
  await until(() => editor.colourOf(/^NormalFunction/), /rgb\(78, 201, 176\)/);
});

test('a click on the status item picks the runtime, which outlives a reload', async (editor) => {
  await editor.open('own.jsc');
  await editor.page.locator('[id="jscls.jscls.status"]').click();
  await editor.pick('Node executable');
  await editor.chooseFile('The runtime', editorNode);
  const named = /named: runtime \S*\/bin\/node/;
  await until(editor.text, named);
  await until(editor.status, /· (\d+)\/\1 names$/);
  await editor.reload();
  await until(editor.text, named);
  await editor.find('"padStart"');

  await editor.command('Choose Runtime…');
  await editor.pick('Forget');
  await editor.find('magic');
  await until(editor.text, /read-only names (?!.*named: runtime)/);
});

test('a configured runtime that would reject the cache marks the header', async (editor, t) => {
  t.after(() => editor.configure({}));
  await editor.open('app.jsc');
  await editor.find('magic');
  editor.configure({ 'jscls.runtime': editorNode });
  await editor.group.locator('.squiggly-error, .squiggly-warning').first().waitFor();
  await editor.find('version_hash');
  await editor.hover(/13\.6\.233\.17, and the runtime has V8 12\.4/);
});

test('a source beside the cache gives hints, and jumps both ways, also with unsaved edits', async (editor) => {
  await editor.open('linked.jsc');
  await editor.find('SharedFunctionInfo parsePrice');
  await editor.command('Switch Between Stream and Code');
  await until(editor.line, /^function parsePrice/);
  await until(editor.inlayHints, /exec\(text\)/);

  // The instruction's offset is what leads to the source.
  await editor.find('CreateRegExpLiteral');
  await editor.keys.press('Home');
  await editor.keys.press('F12');
  await until(editor.activeTab, /^linked\.js$/);
  await until(editor.line, /const match = /);

  await editor.find('toFixed');
  await editor.command('Go to Bytecode');
  await until(editor.activeTab, /^linked\.code\.jscls$/);
  // V8's --print-bytecode puts the call at the method's name, and the property's load at the dot.
  await until(editor.line, / 41 .* CallProperty1 /);

  await editor.goToLine(1);
  await editor.page.locator('.tab', { hasText: /linked\.js$/ }).click();
  await editor.goToLine(1);
  await editor.keys.insertText('// Two lines that\n// are not saved.\n');
  await editor.find('toFixed');
  await editor.command('Go to Bytecode');
  await until(editor.line, / 41 .* CallProperty1 /);
  await editor.page.locator('.tab', { hasText: /linked\.js$/ }).click();
  await editor.run('File: Revert File');
});

test('a chosen source is linked until it is forgotten, and one that does not fit is refused with the reason', async (editor) => {
  await editor.open('app.jsc');
  await editor.command('Switch Between Stream and Code');
  await until(editor.activeTab, /code\.jscls/);
  await editor.command('Choose Source File…');
  await editor.chooseFile('The source', join(editor.folder, 'other.js'));
  await until(editor.notifications, /other\.js is not the source of this cache: it has \d+ characters/);
  await editor.command('Choose Source File…');
  await editor.chooseFile('The source', join(editor.folder, 'original.js'));
  await until(editor.inlayHints, /currency/);
  await editor.command('Forget Source File');
  await until(editor.inlayHints, /^$/);
});
