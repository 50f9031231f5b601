// A workspace of two folders that is not trusted, and that names a server of its own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually, until } from './editor.mjs';
import { json, put, repository } from './launch.mjs';
import { sample, suite } from './suite.mjs';

const test = suite({
  trust: true,
  prepare(folder) {
    const server = join(folder, 'server');
    const settings = { 'jscls.server.path': server, 'jscls.pageSize': 100 };
    put(folder, {
      'one/first.jsc': sample,
      'two/second.jsc': 'caches/node-22.12.0/sample.jsc',
      'one/.vscode/settings.json': json(settings),
      'both.code-workspace': json({ folders: [{ path: 'one' }, { path: 'two' }], settings }),
    });
    fs.writeFileSync(server, `#!/bin/sh\ntouch "$0.ran"\nexec "${join(repository, 'bin/jscls')}" "$@"\n`, { mode: 0o755 });
    return join(folder, 'both.code-workspace');
  },
});

const ran = (editor) => fs.existsSync(join(editor.folder, 'server.ran'));

test("in Restricted Mode caches of both folders open, without the workspace's server", async (editor) => {
  await until(() => editor.textOf('.statusbar'), /Restricted Mode/);
  await editor.open('first.jsc');
  // The page size shows that the workspace's settings are read.
  await until(editor.status, /V8 13\.6\.233.*page 1\//);
  await editor.open('second.jsc');
  await until(editor.status, /V8 12\.4\.254/);
  await editor.find('NewObject');
  await editor.hover(/SharedFunctionInfo/);
  assert.ok(!ran(editor));
});

test('once trusted, the workspace may choose the server', async (editor) => {
  await editor.open('first.jsc');
  await editor.run('Workspaces: Manage Workspace Trust');
  await editor.page.locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust$/ }).click();
  await eventually(() => assert.ok(ran(editor)));
});
