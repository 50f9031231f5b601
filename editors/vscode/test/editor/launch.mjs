// Starts a real VS Code (code-server on loopback, in Chromium) with the packaged extension installed.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { compileWith, wrapped } from '../../../samples.mjs';
import { Editor, patience, until } from './editor.mjs';

export const repository = resolve(import.meta.dirname, '../../../..');
export const testdata = (path) => join(repository, 'testdata', path);

function onPath(name) {
  const found = process.env.PATH.split(delimiter).map((dir) => join(dir, name)).find(fs.existsSync);
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

/** The Node that comes with code-server, which needs a newer one than the build does. */
export const editorNode = join(dirname(onPath('code-server')), 'node');

const quiet = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'files.autoSave': 'off',
  'extensions.ignoreRecommendations': true,
  'explorer.compactFolders': false,
  // The explorer would rebuild its rows a moment after a test or the server writes a file: a click then lands on a
  // neighbour, and a rename never gets its box. The server has a watcher of its own.
  'files.watcherExclude': { '**': true },
  'security.workspace.trust.startupPrompt': 'never',
  // A JavaScript file would start tsserver, which the tests do not need and a slow machine feels.
  'js/ts.tsserver.useSyntaxServer': 'always',
  'typescript.disableAutomaticTypeAcquisition': true,
};

/** Writes files, each given as a path under testdata/ or as its bytes. */
export function put(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), typeof content === 'string' ? fs.readFileSync(testdata(content)) : content);
  }
}

export const json = (value) => Buffer.from(JSON.stringify(value));

/** The extension's log, in no order. VS Code moves a long one aside under a number, and begins anew. */
function readLog(home) {
  const logs = join(home, 'user/logs');
  const names = fs.readdirSync(logs, { recursive: true }).filter((name) => /V8 Code Cache(\.\d+)?\.log$/.test(name));
  return names.map((name) => fs.readFileSync(join(logs, name), 'utf8')).join('');
}

/** The running servers that were installed under home. */
function serverIds(home) {
  return fs.readdirSync('/proc').filter((id) => {
    try {
      return fs.readlinkSync(`/proc/${id}/exe`).startsWith(home);
    } catch {
      return false;
    }
  });
}

/**
 * prepare(folder) fills the workspace, and may return the path of a .code-workspace file to open instead.
 * JSCLS_VSIX names another package to test than the one that `make build` writes.
 */
export async function launch({ prepare, name = 'my café', trust = false, viewport = { width: 1500, height: 1000 }, scale = 1 }) {
  const home = fs.mkdtempSync(join(tmpdir(), 'jscls-vscode-'));
  const folder = join(home, name);
  fs.mkdirSync(folder);
  const workspace = await prepare(folder);
  put(home, { 'user/User/settings.json': json(quiet) });
  const configure = (settings) => put(folder, { '.vscode/settings.json': json(settings) });
  configure({});

  const env = {
    ...process.env,
    PATH: dirname(editorNode) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_DATA_HOME: join(home, 'data'),
  };
  const dirs = ['--user-data-dir', join(home, 'user'), '--extensions-dir', join(home, 'extensions')];
  // The launcher of conda-forge's code-server splits a path at its spaces, and the checkout's may have some.
  const vsix = join(home, 'jscls.vsix');
  fs.copyFileSync(process.env.JSCLS_VSIX ?? join(repository, 'bin/jscls.vsix'), vsix);
  execFileSync('code-server', [...dirs, '--install-extension', vsix], { env, stdio: 'pipe' });

  const flags = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  if (!trust) flags.push('--disable-workspace-trust');
  const server = spawn('code-server', [...dirs, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(server, 'exit');
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));

  let browser;
  async function close() {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    await exited;
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }

  try {
    const [address] = await until(() => log, /http:\/\/127\.0\.0\.1:\d+\//);
    browser = await chromium.launch({ executablePath: onPath('chromium'), args: ['--disable-gpu', '--disable-quic'] });
    const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
    page.setDefaultTimeout(patience);
    // The window's own log, which is where VS Code complains of an extension.
    let windowLog = '';
    page.on('console', (message) => (windowLog += `${message.text()}\n`));
    await page.goto(`${address}?${workspace ? 'workspace' : 'folder'}=${encodeURIComponent(workspace ?? folder)}`);
    const editor = Object.assign(new Editor(page), {
      folder,
      configure,
      close,
      log: () => readLog(home),
      windowLog: () => windowLog,
      serverIds: () => serverIds(home),
    });
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    return editor;
  } catch (error) {
    await close();
    throw new Error(`VS Code did not start:\n${log}`, { cause: error });
  }
}

export const compile = (source) => compileWith(editorNode, source);

/** The cache of a CommonJS module, wrapped as bytenode does it. */
export const compileModule = (source) => compile(wrapped(source));

/** An asar archive: two pickles that hold the JSON header, and then the contents. */
export function asar(files) {
  let offset = 0;
  const root = { files: {} };
  for (const [path, { length }] of Object.entries(files)) {
    const names = path.split('/');
    const name = names.pop();
    const folder = names.reduce((outer, inner) => (outer.files[inner] ??= { files: {} }), root);
    folder.files[name] = { size: length, offset: String((offset += length) - length) };
  }
  const header = json(root);
  const padded = Math.ceil(header.length / 4) * 4;
  const sizes = Buffer.from(Uint32Array.of(4, padded + 8, padded + 4, header.length).buffer);
  return Buffer.concat([sizes, header, Buffer.alloc(padded - header.length), ...Object.values(files)]);
}
