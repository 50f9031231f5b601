// Fills testdata/loaders. Each load has its own process, since an accepted cache can crash it.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { build, emptyFolder, write } = require('../containers/common.js');

const releases = ['16.20.2', '20.20.2', '22.12.0', '24.12.0', '26.10.0'];
const firstWithCompileCache = 22;
const out = emptyFolder(path.join(__dirname, '../../testdata/loaders'));
const rows = [];

function start(node, ...args) {
  const flags = ['--experimental-vm-modules', '--no-warnings'];
  const { status, stdout } = spawnSync(node, [...flags, path.join(__dirname, 'with-loader.js'), ...args], { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : 'crashes';
}

function recordLoaders(release, node, folder) {
  if (start(node, 'make', folder) !== '') throw new Error(`Node ${release} made no caches`);
  const kinds = ['script', 'function', 'module'];
  for (const file of fs.readdirSync(folder).sort()) {
    const name = path.basename(file, '.jsc');
    // A plain script is no CommonJS module, so require() is not how it is loaded. electron-vite
    // writes its loader beside the caches, so the two are of one release.
    const loaders = name === 'script' ? [] : ['bytenode', name.startsWith('vite') ? 'electron-vite-6' : 'electron-vite-5'];
    for (const loader of kinds.includes(name) ? [...loaders, ...kinds] : loaders) {
      const outcome = start(node, loader, path.join(folder, file));
      if (outcome !== 'not told') rows.push([release, name, loader, outcome]);
    }
  }
}

// Node says in its debug log whether it used a file of its compile cache.
function recordCompileCache(release, node, folder) {
  const program = write('cached.js', 'globalThis.answer = [40, 2].join();\n');
  const store = emptyFolder('compile-cache');
  const env = { NODE_COMPILE_CACHE: store, NODE_DEBUG_NATIVE: 'COMPILE_CACHE' };
  const log = () => spawnSync(node, [program], { env, encoding: 'utf8' }).stderr;
  log();
  const [file] = fs.readdirSync(store, { recursive: true }).map((name) => path.join(store, name)).filter((name) => fs.statSync(name).isFile());
  const whole = fs.readFileSync(file);
  const changed = Buffer.from(whole);
  changed[whole.indexOf('answer')] ^= 1;
  for (const [name, data] of Object.entries({
    'compile-cache': whole,
    'compile-cache-changed': changed,
    'compile-cache-longer': Buffer.concat([whole, Buffer.alloc(1)]),
  })) {
    write(file, data);
    write(path.join(folder, `${name}.jsc`), data);
    rows.push([release, name, 'node', /was accepted/.test(log()) ? 'runs' : 'discarded']);
  }
}

for (const release of releases) {
  const node = build(`conda-node@${release}`);
  const folder = emptyFolder(path.join(out, release));
  recordLoaders(release, node, folder);
  if (parseInt(release, 10) >= firstWithCompileCache) recordCompileCache(release, node, folder);
}
const heading = "# Made by tools/verdicts/loaders. Node, cache, loader, outcome, the error's message.";
write(path.join(out, 'outcomes.tsv'), `${[heading, ...rows.map((row) => row.join('\t'))].join('\n')}\n`);
