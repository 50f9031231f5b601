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

try {
  await editor.open('app.jsc');
  await editor.run('View: Toggle Primary Side Bar Visibility');
  await editor.find('HotObject 5');
  await editor.hover(/bytecode_array_map/);
  await shoot('stream.png');

  editor.configure({ 'workbench.colorTheme': 'Light Modern' });
  await editor.showLists('Summary', 'Functions', 'Strings');
  await editor.rows('Functions').filter({ hasText: /^\s*parsePrice/ }).click();
  await until(editor.line, /^function parsePrice/);
  await editor.keys.press('Escape');
  await until(() => editor.colourOf(/^parsePrice/), /rgb\(121, 94, 38\)/);
  await shoot('code.png');
} finally {
  await editor.close();
}
