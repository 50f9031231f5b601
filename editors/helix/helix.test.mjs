// Drives a real Helix in a private tmux server. Needs hx, tmux and jscls on PATH.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { compileSample, obfuscated } from '../samples.mjs';

const sample = join(import.meta.dirname, '../../testdata/caches/node-24.12.0/sample.jsc');

async function until(read, pattern) {
  for (const deadline = Date.now() + Number(process.env.JSCLS_PATIENCE ?? 120) * 1000; !pattern.test(read()) && Date.now() < deadline; ) await pause(50);
  const text = read();
  assert.match(text, pattern, `${pattern} is not in:\n${text}`);
  return text.match(pattern);
}

function startHelix(t, name, content = fs.readFileSync(sample)) {
  const home = fs.mkdtempSync(join(tmpdir(), 'jscls-helix-'));
  const [config, temporary, project] = ['config/helix', 'tmp', 'my café'].map((name) => join(home, name));
  for (const folder of [config, temporary, project]) fs.mkdirSync(folder, { recursive: true });
  const languages = fs.readFileSync(join(import.meta.dirname, 'languages.toml'), 'utf8');
  fs.writeFileSync(join(config, 'languages.toml'), languages.replace('listingFiles = true', '$&, pageSize = 100'));
  fs.mkdirSync(join(config, 'runtime/queries/jscls-js'), { recursive: true });
  fs.writeFileSync(join(config, 'runtime/queries/jscls-js/highlights.scm'), '; inherits: javascript\n');
  fs.writeFileSync(join(project, name), content);

  const env = { ...process.env, LC_ALL: 'C.UTF-8', TMPDIR: temporary, XDG_CONFIG_HOME: join(home, 'config'), XDG_CACHE_HOME: join(home, 'cache') };
  const tmux = (...args) => execFileSync('tmux', ['-S', join(home, 'socket'), '-f', '/dev/null', ...args], { env, encoding: 'utf8' });
  tmux('new-session', '-d', '-x', '200', '-y', '50', '-c', project, 'hx', `${name}.jscls`, ';', 'set', 'remain-on-exit', 'on');
  t.after(() => {
    tmux('kill-server');
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });

  const screen = () => tmux('capture-pane', '-p');
  return {
    cache: join(project, name),
    coloured: () => tmux('capture-pane', '-p', '-e'),
    screen,
    keys: (...keys) => tmux('send-keys', ...keys),
    listings: () => fs.readdirSync(temporary, { recursive: true }).map((name) => join(temporary, name)),
    /** The status line gives the cursor's line number, and the gutter that line. */
    cursorLine() {
      const text = screen();
      const number = /sel +(\d+):\d+/.exec(text)?.[1];
      return new RegExp(`^\\W*${number}  .*`, 'm').exec(text)?.[0] ?? text;
    },
  };
}

test('Helix shows a cache as listing files, with hovers and jumps', async (t) => {
  const { cache, screen, keys, listings, cursorLine } = startHelix(t, 'app.jsc');
  await until(screen, /00000020 .*NewObject #0 SharedFunctionInfo/);

  assert.ok(listings().some((path) => path.endsWith('.jscls')));
  for (const path of listings()) {
    const stat = fs.statSync(path);
    assert.equal(stat.mode & (stat.isFile() ? 0o277 : 0o077), 0, `${path} must be private, and read-only if it is a page`);
  }

  keys('/Backref', 'Enter');
  const [, target] = await until(cursorLine, /Backref.*?(#\d+)/);
  keys('Space', 'k');
  await until(screen, /Resolves to #1 BytecodeArray/);
  keys('g', 'd');
  await until(cursorLine, new RegExp(`NewObject ${target} `));

  keys('Space', 'S', 'parsePrice');
  await until(screen, /function +parsePrice/);
  keys('Enter');
  await until(cursorLine, /SharedFunctionInfo parsePrice/);

  keys(':open app.jsc.jscls', 'Enter');
  await until(screen, /app\.jsc\.jscls.* sel /);
  keys(':write', 'Enter');
  await until(screen, /written/);
  keys(':quit-all', 'Enter');
  await until(() => listings().join(), /^$/);
  assert.deepEqual(fs.readFileSync(cache), fs.readFileSync(sample));
});

test('Helix follows a link to the JavaScript, colours it, follows a call and renames', async (t) => {
  const { screen, coloured, keys, cursorLine } = startHelix(t, 'preload.cjsc');
  await until(screen, /00000020 .*NewObject #0 SharedFunctionInfo/);
  keys('/JavaScript', 'Enter', 'g', 'd');
  await until(screen, /preload\.js\.jscls.* sel /);

  keys('/3 EUR', 'Enter', 'F', 'P');
  await until(cursorLine, /parsePrice\("3 EUR"\)/);
  keys('g', 'd');
  await until(cursorLine, /function parsePrice\(/);
  // The keyword and the name each follow the escape sequence of a colour, and not the same one.
  await until(coloured, /\[38;([\d;]+)m\S*function\S* \S*\[38;(?!\1m)\S*makeCounter/);

  keys('Space', 'a');
  await until(screen, /Go to bytecode/);
  keys('Enter');
  await until(screen, /preload\.code(-\d+)?\.jscls.* sel /);
  await until(cursorLine, /function parsePrice/);
  keys('C-o');
  await until(screen, /preload\.js\.jscls.* sel /);

  keys('Space', 'r');
  await until(screen, /rename-to: *parsePrice/);
  keys('C-u', 'readEuros', 'Enter');
  await until(() => (keys(':reload', 'Enter'), screen()), /function readEuros\(/);
});

test('Helix opens a built cache restored, and shows the same place as compiled', async (t) => {
  const { screen, keys, cursorLine } = startHelix(t, 'licence.jsc', compileSample(obfuscated()));
  await until(screen, /NewObject #0 SharedFunctionInfo/);
  keys('/JavaScript', 'Enter', 'g', 'd');
  await until(screen, /licence\.restored\.jscls.* sel /);
  keys('/was refused', 'Enter');
  await until(cursorLine, /The key was refused/);
  keys('Space', 'k');
  await until(screen, /Decoded/);
  keys('g', 's', 'Space', 'a');
  await until(screen, /Show as compiled/);
  keys('Enter');
  await until(screen, /licence\.js(-\d+)?\.jscls.* sel /);
  await until(cursorLine, /throw new Error\(/);
});
