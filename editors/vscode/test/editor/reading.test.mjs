// Opening a cache and finding one's way in it. The workspace's name has a space and an accent.
import assert from 'node:assert/strict';
import { eventually, until } from './editor.mjs';
import { put } from './launch.mjs';
import { sample, suite } from './suite.mjs';

const test = suite({
  prepare: (folder) =>
    put(folder, {
      'app.jsc': sample,
      'UPPER.JSC': 'caches/node-22.12.0/sample.jsc',
      'changing.jsc': sample,
      'preload.cjsc': sample,
      'text.jsc': 'programs/sample.js',
      'renamed.data': sample,
      'app.asar': 'containers/asar/app.asar',
    }),
});

test('a double click gives one tab with the stream, and no warning', async (editor) => {
  await editor.open('app.jsc');
  await until(editor.tabs, /^app\.stream\.jscls$/);
  await until(editor.text, /00000020 .*NewObject #0 SharedFunctionInfo/);
  await until(editor.status, /^V8 13\.6\.233\.17 · (\d+)\/\1 names$/);
  assert.equal(await editor.page.locator('.monaco-editor-pane-placeholder').count(), 0);
  assert.equal(await editor.notifications(), '');
});

test('tags, types, numbers and comments have their own colours, dark and light', async (editor, t) => {
  t.after(() => editor.configure({}));
  await editor.open('app.jsc');
  // The themes' own colours for a type, a number and a comment.
  for (const [theme, ...expected] of [
    ['Dark Modern', 'rgb(78, 201, 176)', 'rgb(181, 206, 168)', 'rgb(106, 153, 85)'],
    ['Light Modern', 'rgb(38, 127, 153)', 'rgb(9, 134, 88)', 'rgb(0, 128, 0)'],
  ]) {
    editor.configure({ 'workbench.colorTheme': theme });
    await eventually(async () => {
      const tokens = [/^\s*SharedFunctionInfo\s*$/, /^0xc0de/, /^;\sold/, /^NewObject\s*$/, /│/];
      const colours = await Promise.all(tokens.map((token) => editor.colourOf(token)));
      assert.deepEqual(colours.slice(0, 3), expected);
      assert.equal(new Set(colours).size, colours.length, colours.join());
    });
  }
});

// The targets are those of V8's own trace, sample.deserializer.txt.gz.
test('F12 follows a Backref and a HotObject, whose hover shows the ring', async (editor) => {
  await editor.open('app.jsc');
  await editor.find('Backref');
  await editor.keys.press('F12');
  await until(editor.line, /^00000023 .*NewObject #1 BytecodeArray/);

  await editor.find('HotObject');
  await until(editor.line, /^00000066 /);
  await editor.hover(/HotObject[^]*bytecode_array_map[^]*bytecode_wrapper_map/);
  await editor.keys.press('F12');
  await until(editor.line, /^00000025 .*RootArray bytecode_array_map/);
  await until(editor.tabs, /^app\.stream\.jscls$/);
});

test('from the stream to a function, an opcode and the uses of a string', async (editor) => {
  await editor.open('app.jsc');
  await editor.find('SharedFunctionInfo parsePrice');
  await editor.command('Switch Between Stream and Code');
  await until(editor.line, /^function parsePrice\(a0\)/);
  await until(editor.activeTab, /^app\.code\.jscls$/);

  await editor.find('CreateRegExpLiteral');
  await editor.hover(/CreateRegExpLiteral[^]*accumulator/i);

  // The source reads this.lines once in each of the constructor and add, and twice in total.
  await editor.find('"lines"');
  await editor.keys.press('Shift+F12');
  await until(() => editor.textOf('.peekview-widget .ref-tree .monaco-list-row'), /^(.*"lines"\n?){4}$/);
  await editor.keys.press('Escape');

  await editor.find('function banner(');
  await editor.keys.press('Control+k');
  await editor.keys.press('v');
  await until(editor.line, /NewObject #\d+ SharedFunctionInfo banner/);
});

test('offsets, pages and search work across pages', async (editor, t) => {
  t.after(() => editor.configure({}));
  await editor.open('app.jsc');
  editor.configure({ 'jscls.pageSize': 100 });
  await until(editor.status, /page 1\/\d+/);
  await editor.command('Next Page');
  await until(editor.status, /page 2\//);
  await until(editor.activeTab, /^app\.stream-2\.jscls$/);
  await editor.command('Previous Page');
  await until(editor.status, /page 1\//);

  await editor.command('Search the Whole Cache…');
  await editor.answer(/Text to find/, 'SCRIPT: backref');
  await until(editor.pickList, /Backref.*Invoice[^]*Backref.*banner/);
  await editor.pick('(anonymous)');
  await until(editor.line, /^00000cd4 .*Backref/);
  await editor.find('00000cd4');
  await editor.find('Backref → #26');
  await editor.keys.press('F12');
  await until(editor.line, /NewObject #26 Script/);

  await editor.command('Go to File Offset…');
  await editor.answer(/hexadecimal/, '0x96c');
  await until(editor.line, /^0000096b .*"padStart"/);
});

test("a double click opens electron-vite's .cjsc, and an asar as an index of links", async (editor) => {
  await editor.open('preload.cjsc');
  await editor.doubleClick('app.asar');
  await until(editor.text, /assets\/my café\/logo\.png/);
  await editor.openEntry('app.asar', 'out/main/index.jsc');
  await until(editor.text, /NewObject #0 SharedFunctionInfo/);
  await until(editor.status, /^V8 \d/);
});

test('the command opens a file of any name, and a file that is no cache says why', async (editor) => {
  await editor.command('Open as Code Cache');
  await editor.chooseFile('Open as Code Cache', `${editor.folder}/renamed.data`);
  await until(editor.text, /NewObject #0 SharedFunctionInfo/);
  await editor.doubleClick('text.jsc');
  await until(editor.text, /JavaScript|text/);
  await until(editor.status, /^$/);
});

test('a page follows its file on disk, also after a restart or a crash of the server', async (editor) => {
  await editor.open('changing.jsc');
  put(editor.folder, { 'changing.jsc': 'caches/node-22.12.0/sample.jsc' });
  await until(editor.text, /V8 12\.4\.254/);
  await until(editor.status, /V8 12\.4\.254/);

  for (const [end, next, version] of [
    [() => editor.command('Restart Server'), sample, /V8 13\.6\.233/],
    [(id) => process.kill(Number(id), 'SIGKILL'), 'caches/node-20.20.2/sample.jsc', /V8 11\.3\.244/],
  ]) {
    const [id] = await until(editor.serverIds, /^\d+$/);
    await end(id);
    await until(editor.serverIds, new RegExp(`^(?!${id}$)\\d+$`));
    await editor.find('NewObject');
    await editor.hover(/SharedFunctionInfo/);
    put(editor.folder, { 'changing.jsc': next });
    await until(editor.text, version);
  }
});

test('two caches, one of them in upper case, survive a reload', async (editor) => {
  await editor.open('app.jsc');
  await editor.open('UPPER.JSC');
  await until(editor.status, /V8 12\.4\.254/);
  await editor.reload();
  await until(editor.tabs, /^app\.stream\.jscls\nUPPER\.stream\.jscls$/);
  await until(editor.status, /V8 12\.4\.254/);
  await editor.find('NewObject');
  await editor.hover(/SharedFunctionInfo/);
  await editor.tab('app.stream.jscls').click();
  await until(editor.status, /V8 13\.6\.233/);
});

test('a cache that is open as bytes when the extension starts becomes a listing', async (editor) => {
  await editor.contextMenu(await editor.explorerRow('app.jsc'), 'Open With...');
  await editor.pick('Text Editor');
  await until(() => editor.textOf('.monaco-editor-pane-placeholder'), /binary/);
  await editor.reload();
  await until(editor.tabs, /^app\.stream\.jscls$/);
});

test('the trace setting logs messages', async (editor, t) => {
  t.after(() => editor.configure({}));
  editor.configure({ 'jscls.trace.server': 'messages' });
  await editor.open('app.jsc');
  await editor.find('NewObject');
  await until(() => editor.hover(/SharedFunctionInfo/).then(editor.log), /Sending request 'textDocument\/hover/);
});
