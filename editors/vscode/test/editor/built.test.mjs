// Apps as they are shipped: obfuscated, bundled, in an installer, or with parts missing.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { writeSamples } from '../../../samples.mjs';
import { until } from './editor.mjs';
import { asar, compileModule, put } from './launch.mjs';
import { suite } from './suite.mjs';

const test = suite({
  async prepare(folder) {
    await writeSamples(folder);
    const main = fs.readFileSync(join(folder, 'bundle.jsc'));
    const last = compileModule('exports.secret = () => "only in the lost part"');
    const whole = asar({ 'main.jsc': compileModule('require("./lost"); require("tiny")'), 'node_modules/tiny/index.js': Buffer.from('exports.isTiny = true;\n'), 'lost.jsc': last });
    put(folder, { 'packed/app.asar': asar({ 'main.jsc': main }), 'whole.asar': whole, 'cut.asar': whole.subarray(0, -last.length) });
    execFileSync('makensis', ['-V1', '-'], { cwd: folder, input: 'OutFile Setup.exe\nSection\nSetOutPath $INSTDIR\\resources\nFile packed/app.asar\nSectionEnd\n' });
  },
});

async function openRestored(editor, name) {
  await editor.open(`${name}.jsc`);
  await editor.chord('j');
  await until(editor.activeTab, /\.restored\.jscls$/);
}

test('a built cache opens restored, and one key shows the same place as compiled', async (editor) => {
  await openRestored(editor, 'licence');
  await editor.find('was refused');
  await editor.hover(/Decoded[^]*_0x\w+\(.*\) \+ _0x/);
  await editor.find('throw new');
  await editor.chord('r');
  await until(editor.activeTab, /^licence\.js\.jscls$/);
  await until(editor.line, /throw new Error\(/);
  await editor.chord('r');
  await until(editor.line, /The key was refused/);
  await editor.chord('j');
  await until(editor.activeTab, /^licence\.code\.jscls$/);
  await editor.chord('j');
  await until(editor.line, /The key was refused/);

  await editor.keys.press('Control+t');
  await editor.input.fill('#licence.example');
  await editor.pick(/licence\.example\.com/);
  await until(editor.line, /fetch\("https:/);
});

test("a bundle is a tree of modules, the app's own on top, and F12 crosses them", async (editor) => {
  await openRestored(editor, 'bundle');
  await editor.showLists('Modules');
  await until(editor.rowText('Modules'), /tools\.js.*\d bytes\nModified in packages.*\ngt.*adds .*fetch.*\nPackages.*\nsemver/);
  await editor.rows('Modules').filter({ hasText: 'adds' }).click();
  await until(editor.line, /stats\.example\.com/);
  await editor.rows('Modules').filter({ hasText: 'tools.js' }).click();
  await until(editor.activeLabel, /^tools in bundle\.jsc · restored$/);
  await editor.find('save("pinged")');
  await editor.keys.press('F12');
  await until(editor.activeLabel, /^notes in bundle\.jsc/);
  await until(editor.line, /\.save = /);
  await editor.command('List References with Their Functions…');
  await until(editor.pickList, /^(?=[^]*"pinged")(?=[^]*notes:save)/);
});

test('an installer opens as its app, where each step of a trace is a jump, in the list and in the graph', async (editor) => {
  await editor.contextMenu(await editor.explorerRow('Setup.exe'), 'Open as Code Cache');
  await until(editor.text, /app\.asar\/main\.jsc/);
  await editor.contextMenu(await editor.explorerRow('Setup.exe'), 'Trace Outside Input');
  await editor.showLists('Flows');
  const flow = editor.rows('Flows').filter({ hasText: 'net:ping → process' });
  await flow.click();
  await editor.rows('Flows').filter({ hasText: /ping -c 1.*sink/ }).click();
  await until(editor.line, /\("ping -c 1 " \+ /);

  await flow.hover();
  await flow.locator('[aria-label="Show Trace Graph"]').click();
  await until(() => editor.graph().locator('.node.sink .title').allTextContents(), /^process/);
  await editor.graph().locator('.node.entry .title').dispatchEvent('click');
  await until(editor.line, /"net:ping"/);
});

test("a handler's row draws what it calls", async (editor) => {
  await editor.contextMenu(await editor.explorerRow('packed'), 'Survey App');
  await editor.showLists('Overview');
  await editor.rows('Overview').filter({ hasText: /^\s*"?net:ping/ }).locator('.monaco-tl-twistie').click();
  const handler = editor.rows('Overview').filter({ hasText: 'Handler' });
  await handler.hover();
  await handler.locator('[aria-label="Show What It Calls"]').click();
  await until(() => editor.graph().locator('.node .title').allTextContents(), /ping.*,.*save/);
});

test('App, Overview, Search and Compare each say what an archive lacks', async (editor) => {
  await editor.openEntry('whole.asar', 'main.jsc');
  await editor.run('View: Keep Editor');
  await editor.openEntry('cut.asar', 'main.jsc');
  await editor.showLists('App', 'Overview');
  await until(editor.rowText('App'), /Not read[^]*lost\.jsc/);
  await until(editor.rowText('Overview'), /Not read[^]*lost\.jsc/);
  await editor.command('Search All Caches of the App…');
  await editor.answer(/all caches in cut\.asar/, 'lost part');
  await until(editor.pickList, /Not searched.*\s*.*lost\.jsc/);
  await editor.keys.press('Escape');

  await editor.contextMenu(await editor.explorerRow('whole.asar'), 'Compare Two Caches…');
  await editor.pick('Another file');
  await editor.chooseFile('Compare whole.asar', join(editor.folder, 'cut.asar'));
  await until(editor.notifications, /Not all could be compared.*lost\.jsc/);
  assert.doesNotMatch((await until(editor.text, /not compared/)).input, /removed/);
});

test("F12 on a package's name opens its plain script inside the archive", async (editor) => {
  await editor.openEntry('whole.asar', 'main.jsc');
  await editor.chord('j');
  await until(editor.activeTab, /\.js\.jscls$/);
  await editor.find('tiny');
  await editor.keys.press('F12');
  await until(editor.line, /isTiny = true/);
  await until(editor.problems, /^0 0$/);
});
