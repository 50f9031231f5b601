// A tab stays true while its files are rebuilt, swapped, repacked, renamed and deleted.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually, until } from './editor.mjs';
import { asar, compile, editorNode, put, testdata } from './launch.mjs';
import { sample, suite } from './suite.mjs';

const older = 'caches/node-22.12.0/sample.jsc';
const sources = { 'main.js': 'var fromMain = "abc".padStart(4)', 'other.js': 'var fromOther = [1].includes(2) + 3' };
const entries = { 'main.jsc': compile(sources['main.js']), 'other.jsc': compile(sources['other.js']) };

const test = suite({
  prepare(folder) {
    put(folder, {
      'dist/built.jsc': sample,
      'live/swapped.jsc': sample,
      'next/swapped.jsc': older,
      'targets/one.jsc': sample,
      'targets/two.jsc': older,
      'repacked.asar': asar(entries),
      'chosen.asar': asar(entries),
      'main-source.js': Buffer.from(sources['main.js']),
      'other-source.js': Buffer.from(sources['other.js']),
      'linked.jsc': sample,
      'deleted.jsc': sample,
      'scrolled.jsc': sample,
      'before.jsc': sample,
      'saved.jsc': sample,
      'cut.jsc': fs.readFileSync(testdata(sample)).subarray(0, 2000),
    });
    fs.symlinkSync('targets/one.jsc', join(folder, 'link.jsc'));
  },
});

async function showCode(editor) {
  await editor.command('Go to Bytecode');
  await until(editor.activeTab, /\.code\.jscls$/);
}

test('a tab outlives the deletion of its folder, and shows the next build', async (editor) => {
  await (await editor.explorerRow('dist')).click();
  await editor.open('built.jsc');
  fs.rmSync(join(editor.folder, 'dist'), { recursive: true });
  await until(editor.status, /^Deleted/);
  put(editor.folder, { 'dist/built.jsc': older });
  await until(editor.text, /V8 12\.4\.254/);
  await until(editor.status, /^V8 12\.4\.254/);
  await until(editor.problems, /^0 0$/);
});

test('a tab follows a folder that is swapped, and a link that is pointed elsewhere', async (editor) => {
  const at = (name) => join(editor.folder, name);
  await (await editor.explorerRow('live')).click();
  await editor.open('swapped.jsc');
  fs.renameSync(at('live'), at('previous'));
  fs.renameSync(at('next'), at('live'));
  await until(editor.text, /V8 12\.4\.254/);

  await editor.open('link.jsc');
  await until(editor.text, /V8 13\.6\.233/);
  fs.symlinkSync('targets/two.jsc', at('link.new'));
  fs.renameSync(at('link.new'), at('link.jsc'));
  await until(editor.text, /V8 12\.4\.254/);
});

test('an entry keeps its tab when another is packed before it', async (editor) => {
  await editor.openEntry('repacked.asar', 'main.jsc');
  await showCode(editor);
  await until(editor.text, /fromMain/);
  put(editor.folder, { 'repacked.asar': asar({ 'aaa.jsc': compile('var intruder'), ...entries, 'main.jsc': compile('var fromNewMain') }) });
  await until(editor.text, /fromNewMain/);
});

test('two entries keep their own choices through a reload, and Export uses the right ones', async (editor) => {
  for (const name of ['main', 'other']) {
    await editor.openEntry('chosen.asar', `${name}.jsc`);
    await showCode(editor);
    await editor.run('View: Keep Editor');
    await editor.command('Choose Source File…');
    await editor.chooseFile('The source', join(editor.folder, `${name}-source.js`));
    await until(editor.inlayHints, /from/);
  }
  await editor.command('Choose Runtime…');
  await editor.pick('Node executable');
  await editor.chooseFile('The runtime', editorNode);
  const named = /named: runtime \S*\/bin\/node/;
  await editor.showLists('Summary');
  await until(editor.rowText('Summary'), named);

  await editor.reload();
  for (const [name, hasRuntime] of [['main', false], ['other', true]]) {
    await editor.tab(`${name}.id-`, '.code.').click();
    await until(editor.inlayHints, new RegExp(`from${name}`, 'i'));
    await editor.command('Go to Bytes');
    await until(editor.activeTab, /stream\.jscls$/);
    const target = join(editor.folder, `${name}.txt`);
    await editor.command('Export View to File…');
    await editor.chooseFile('Export the stream view', target);
    const { input: exported } = await until(() => fs.readFileSync(target), new RegExp(`from${name}`, 'i'));
    assert.equal(named.test(exported), hasRuntime);
  }
});

test('hints follow a source that is added, edited and deleted', async (editor) => {
  await editor.open('linked.jsc');
  await showCode(editor);
  await editor.find('CreateRegExpLiteral');
  const source = fs.readFileSync(testdata('programs/sample.js'), 'utf8');
  put(editor.folder, { 'linked.js': Buffer.from(source) });
  await until(editor.inlayHints, /exec\(text\)/);
  put(editor.folder, { 'linked.js': Buffer.from(source.replaceAll('(text)', '(word)')) });
  await until(editor.inlayHints, /exec\(word\)/);
  fs.rmSync(join(editor.folder, 'linked.js'));
  await until(editor.inlayHints, /^$/);
});

test('the place is kept while the cache is deleted or half written, and its colours always fit', async (editor) => {
  await editor.open('deleted.jsc');
  await editor.goToLine(300);
  const line = await editor.line();
  fs.rmSync(join(editor.folder, 'deleted.jsc'));
  await until(editor.status, /^Deleted/);
  await until(editor.problems, /^1 /);
  assert.equal(await editor.line(), line);

  put(editor.folder, { 'deleted.jsc': Buffer.from('half') });
  await until(editor.status, /^$/);
  await until(editor.text, /deleted\.jsc/);
  put(editor.folder, { 'deleted.jsc': sample });
  await eventually(async () => assert.equal(await editor.line(), line));
  await until(editor.position, /^Ln 300,/);
  await until(editor.problems, /^0 0$/);
  assert.doesNotMatch(editor.windowLog(), /Invalid Semantic Tokens/i);
});

test('a page that was only scrolled shows its error while half written, and then the same lines', async (editor) => {
  await editor.open('scrolled.jsc');
  await editor.group.locator('.view-lines').hover();
  await eventually(async () => {
    await editor.page.mouse.wheel(0, 1000);
    assert.doesNotMatch(await editor.text(), /^00000020 /m);
  });
  const [middle] = await until(editor.text, /(?<=^(.*\n){20})[\da-f]{8} /);

  put(editor.folder, { 'scrolled.jsc': Buffer.from('half') });
  await until(editor.text, /scrolled\.jsc/);
  put(editor.folder, { 'scrolled.jsc': sample });
  await until(editor.text, new RegExp(`^${middle}`, 'm'));
  await until(editor.position, /^Ln 1,/);
});

test('tabs follow a rename in the explorer, and keep their places', async (editor) => {
  await editor.open('before.jsc');
  await editor.goToLine(200);
  await showCode(editor);
  await editor.goToLine(100);
  await editor.renameInExplorer('before.jsc', 'after.jsc');
  await until(editor.tabs, /^after\.stream\.jscls\nafter\.code\.jscls$/);
  await until(editor.activeTab, /^after\.code\.jscls$/);
  await until(editor.position, /^Ln 100,/);
  await editor.tab('after.stream.jscls').click();
  await until(editor.position, /^Ln 200,/);
  await until(editor.problems, /^0 0$/);
});

test("a tab's errors leave Problems with it, and come back with it", async (editor) => {
  for (let round = 0; round < 2; round++) {
    await editor.open('cut.jsc');
    await until(editor.problems, /^[1-9]/);
    await editor.run('View: Close Editor');
    await until(editor.problems, /^0 0$/);
  }
});

test('Save As exports a page under a usable name, and is left alone elsewhere', async (editor) => {
  await editor.open('saved.jsc');
  await editor.run('File: Save As...');
  await until(() => editor.input.inputValue(), /my café\/saved\.stream\.txt$/);
  await editor.chooseFile('Export the stream view', join(editor.folder, 'saved.stream.txt'));
  await until(editor.notifications, /Exported to/);
  assert.match(fs.readFileSync(join(editor.folder, 'saved.stream.txt'), 'utf8'), /NewObject #0/);

  await editor.page.locator('.notification-list-item .monaco-button', { hasText: /^Open$/ }).click();
  await until(editor.activeTab, /^saved\.stream\.txt$/);
  await editor.run('File: Save As...');
  await until(() => editor.textOf('.quick-input-title'), /^Save As$/);
});
