// Takes the pictures in docs/images/.
import { join } from 'node:path';
import { until } from './editor.mjs';
import { launch, put, repository } from './launch.mjs';

const editor = await launch({
  name: 'invoices',
  viewport: { width: 1280, height: 720 },
  scale: 1.5,
  prepare: (folder) => put(folder, { 'app.jsc': 'caches/node-24.12.0/sample.jsc' }),
});
const shoot = (name) => editor.page.screenshot({ path: join(repository, 'docs/images', name) });

// The breadcrumbs would show the temporary folder.
const configure = (theme) => editor.configure({ 'workbench.colorTheme': theme, 'editor.minimap.enabled': false, 'breadcrumbs.enabled': false });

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
  await editor.reset();
  await editor.open('app.jsc');
  await editor.run('View: Toggle Primary Side Bar Visibility');
  await editor.command('Go to JavaScript');
  await until(editor.activeTab, /js\.jscls/);
  await editor.run('View: Close Other Editors in Group');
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
} finally {
  await editor.close();
}
