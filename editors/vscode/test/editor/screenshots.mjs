// Takes the pictures in docs/images/. With a folder as its argument, it takes some more there, in the other theme.
import { join } from 'node:path';
import { writeSamples } from '../../../samples.mjs';
import { until } from './editor.mjs';
import { launch, put, repository } from './launch.mjs';

const editor = await launch({
  name: 'invoices',
  viewport: { width: 1280, height: 720 },
  scale: 1.5,
  async prepare(folder) {
    put(folder, { 'app.jsc': 'caches/node-24.12.0/sample.jsc' });
    await writeSamples(folder);
  },
});
const shoot = (name) => editor.page.screenshot({ path: join(repository, 'docs/images', name) });

// The breadcrumbs would show the temporary folder.
const configure = (theme) => editor.configure({ 'workbench.colorTheme': theme, 'editor.minimap.enabled': false, 'breadcrumbs.enabled': false });

/** The colour of the editor's background in each theme. */
const backgrounds = { 'Dark Modern': /31, 31, 31/, 'Light Modern': /255, 255, 255/ };

async function shootInThemes(name, themeOfDocs) {
  for (const [theme, background] of Object.entries(backgrounds)) {
    const folder = theme === themeOfDocs ? join(repository, 'docs/images') : process.argv[2];
    if (!folder) continue;
    configure(theme);
    await until(() => editor.page.locator('.monaco-editor-background').first().evaluate((pane) => pane.ownerDocument.defaultView.getComputedStyle(pane).backgroundColor), background);
    // Nothing tells when the tokens and the graph have their new colours.
    await editor.page.waitForTimeout(3000);
    await editor.page.screenshot({ path: join(folder, name) });
  }
}

async function openJavaScript(name) {
  await editor.reset();
  await editor.open(name);
  await editor.chord('j');
  await until(editor.activeTab, /\.(js|restored)\.jscls$/);
  await editor.run('View: Close Other Editors in Group');
  await editor.run('View: Toggle Primary Side Bar Visibility');
}

try {
  configure('Dark Modern');
  await editor.open('app.jsc');
  await editor.run('View: Toggle Primary Side Bar Visibility');
  await editor.find('HotObject 5');
  await editor.hover(/bytecode_array_map/);
  await shoot('stream.png');

  configure('Light Modern');
  await editor.showLists('Summary', 'Functions', 'Strings');
  await editor.rows('Functions').filter({ hasText: /^\s*parsePrice/ }).click();
  await until(editor.line, /^function parsePrice/);
  await editor.keys.press('Escape');
  await until(() => editor.colourOf(/^parsePrice/), /rgb\(121, 94, 38\)/);
  await shoot('code.png');

  configure('Dark Modern');
  await openJavaScript('app.jsc');
  await editor.find('(match[1]');
  await editor.keys.press('F2');
  await editor.answer(/Your name/, 'euros');
  await until(editor.line, /euros/);
  await editor.find('exec(');
  await editor.keys.press('Control+/');
  await editor.answer(/Your comment/, 'Whole euros only');
  await until(editor.text, /Whole euros only/);
  await editor.page.setViewportSize({ width: 1500, height: 570 });
  await editor.chord('b');
  await until(editor.activeTab, /code\.jscls/);
  await editor.tab('app.js.jscls').click();
  const marked = () => editor.markedLines('.monaco-editor[data-uri$="code.jscls"]', '.view-overlays [class*="TextEditorDecorationType"]');
  await editor.goToLine(1);
  await editor.find('exec(');
  await until(marked, /"exec"/);
  await shoot('javascript.png');

  await openJavaScript('licence.jsc');
  await editor.find('was refused');
  await editor.chord('b');
  await until(editor.activeTab, /code\.jscls/);
  await editor.tab('licence.restored.').click();
  await editor.hover(/Decoded/);
  await shootInThemes('restored.png', 'Dark Modern');

  await editor.page.setViewportSize({ width: 1500, height: 800 });
  await openJavaScript('app.jsc');
  await editor.find('not a price');
  await editor.chord('g');
  await editor.graph().locator('.node.current').waitFor();
  await shootInThemes('graph.png', 'Dark Modern');

  await editor.page.setViewportSize({ width: 1280, height: 720 });
  await openJavaScript('bundle.jsc');
  await editor.showLists('Flows', 'Modules');
  await editor.rows('Flows').filter({ hasText: 'net:ping' }).click();
  await editor.rows('Flows').filter({ hasText: /ping -c 1.*sink/ }).click();
  await until(editor.line, /ping -c 1/);
  await shootInThemes('modules.png', 'Light Modern');
} finally {
  await editor.close();
}
