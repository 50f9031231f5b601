// Takes the pictures in docs/images/.
//   node screenshots.mjs [FOLDER [NAME…]]   also writes some in the other theme to FOLDER, and takes only those named
import { join } from 'node:path';
import { compileSample, writeSamples } from '../../../samples.mjs';
import { until } from './editor.mjs';
import { launch, put, repository } from './launch.mjs';

const retry = `exports.deliver = function deliver(message) {
  while (message.tries-- > 0) try { return message.send(); } catch { message.failed = true; }
  return null;
};`;

const editor = await launch({
  name: 'invoices',
  viewport: { width: 1280, height: 720 },
  scale: 1.5,
  async prepare(folder) {
    put(folder, { 'app.jsc': 'caches/node-24.12.0/sample.jsc', 'retry.jsc': compileSample(retry) });
    await writeSamples(folder);
  },
});
const [, , otherFolder, ...wanted] = process.argv;

// The breadcrumbs would show the temporary folder.
const configure = (theme) => editor.configure({ 'workbench.colorTheme': theme, 'editor.minimap.enabled': false, 'breadcrumbs.enabled': false });

/** The colour of the editor's background in each theme. */
const backgrounds = { 'Dark Modern': /31, 31, 31/, 'Light Modern': /255, 255, 255/ };

async function shootInThemes(name, themeOfDocs) {
  for (const [theme, background] of Object.entries(backgrounds)) {
    const folder = theme === themeOfDocs ? join(repository, 'docs/images') : otherFolder;
    if (!folder) continue;
    configure(theme);
    await until(() => editor.page.locator('.monaco-editor-background').first().evaluate((pane) => pane.ownerDocument.defaultView.getComputedStyle(pane).backgroundColor), background);
    // Nothing tells when the tokens and the graph have their new colours.
    await editor.page.waitForTimeout(3000);
    await editor.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}

async function openJavaScript(name) {
  await editor.open(name);
  await editor.chord('j');
  await until(editor.activeTab, /\.(js|restored)\.jscls$/);
  await editor.run('View: Close Other Editors in Group');
  await editor.run('View: Toggle Primary Side Bar Visibility');
}

/** Each has its theme, the window's size, and the steps that lead to it. */
const pictures = {
  stream: ['Dark Modern', 1280, 720, async () => {
    await editor.open('app.jsc');
    await editor.run('View: Toggle Primary Side Bar Visibility');
    await editor.find('HotObject 5');
    await editor.hover(/bytecode_array_map/);
  }],

  code: ['Light Modern', 1280, 720, async () => {
    await editor.open('app.jsc');
    await editor.showLists('Summary', 'Functions', 'Strings');
    await editor.rows('Functions').filter({ hasText: /^\s*parsePrice/ }).click();
    await until(editor.line, /^function parsePrice/);
  }],

  restored: ['Dark Modern', 1500, 570, async () => {
    await openJavaScript('licence.jsc');
    await editor.chord('b');
    await until(editor.activeTab, /code\.jscls/);
    await editor.tab('licence.restored.').click();
    await editor.find('was refused');
    await editor.hover(/Decoded/);
  }],

  graph: ['Dark Modern', 1500, 800, async () => {
    await openJavaScript('retry.jsc');
    await editor.find('.send(');
    await editor.chord('g');
    await editor.graph().locator('.node.current').waitFor();
  }],

  modules: ['Light Modern', 1280, 720, async () => {
    await openJavaScript('bundle.jsc');
    await editor.showLists('Modules');
    await editor.rows('Modules').filter({ hasText: 'tools.js' }).click();
    await until(editor.text, /ping -c 1/);
  }],

  audit: ['Dark Modern', 1500, 900, async () => {
    await openJavaScript('bundle.jsc');
    await editor.showSide('App Audit');
    const flow = editor.rows('Flows').filter({ hasText: 'net:ping → process' });
    await flow.click();
    await editor.rows('Flows').filter({ hasText: /ping -c 1.*sink/ }).click();
    await until(editor.line, /ping -c 1/);
    await flow.hover();
    await flow.locator('[aria-label="Show Trace Graph"]').click();
    await editor.graph().locator('.node.sink').waitFor();
  }],

  javascript: ['Dark Modern', 1500, 570, async () => {
    await openJavaScript('app.jsc');
    for (const [text, key, prompt, note] of [['(match[1]', 'F2', /Your name/, 'euros'], ['exec(', 'Control+/', /Your comment/, 'Whole euros only']]) {
      await editor.find(text);
      await editor.keys.press(key);
      await editor.answer(prompt, note);
      await editor.input.waitFor({ state: 'hidden' });
    }
    await editor.chord('b');
    await until(editor.activeTab, /code\.jscls/);
    await editor.tab('app.js.jscls').click();
    await editor.find('exec(');
    await until(() => editor.markedLines('.monaco-editor[data-uri$="code.jscls"]', '.view-overlays [class*="TextEditorDecorationType"]'), /"exec"/);
  }],
};

try {
  for (const [name, [theme, width, height, prepare]] of Object.entries(pictures)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    configure(theme);
    await editor.page.setViewportSize({ width, height });
    await editor.reset();
    await prepare();
    await shootInThemes(name, theme);
  }
} finally {
  await editor.close();
}
