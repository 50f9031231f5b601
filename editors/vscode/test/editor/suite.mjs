import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launch } from './launch.mjs';

export const sample = 'caches/node-24.12.0/sample.jsc';

/** Returns a test function whose tests share one window. Each starts with no tabs, and leaves a picture if it fails. */
export function suite(options) {
  let editor;
  before(async () => (editor = await launch(options)));
  after(() => editor?.close());
  return (title, body) =>
    test(title, async (t) => {
      try {
        await editor.reset();
        await body(editor, t);
      } catch (error) {
        const path = join(tmpdir(), `jscls-${title.replace(/\W+/g, '-').slice(0, 40)}.png`);
        await editor.page.screenshot({ path });
        t.diagnostic(`The window at the failure: ${path}`);
        throw error;
      }
    });
}
