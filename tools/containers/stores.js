// Containers that carry an app's files or its source, and Deno's database.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { run, build, emptyFolder, write, recorded } = require('./common.js');

const node = process.execPath;
const host = fs.readFileSync(node).subarray(0, 64);

function compiledApp() {
  const { cache } = recorded((env) => run(node, ['node_modules/bytenode/lib/cli.js', '--compile', 'app/greet.js'], env));
  const folder = emptyFolder('carried');
  fs.renameSync('app/greet.jsc', 'carried/greet.jsc');
  write('carried/index.js', "console.log(require('node:fs').statSync(`${__dirname}/greet.jsc`).size);\n");
  write('carried/package.json', JSON.stringify({ name: 'carried', bin: 'index.js', pkg: { assets: 'greet.jsc' } }));
  return { folder, cache };
}

function deno(save) {
  const folder = emptyFolder('deno');
  const program = write('deno.mjs', "console.log('container'.padStart(20, '.'));\n");
  run(build('conda-deno@2.8.0'), ['run', program], { DENO_DIR: folder, DENO_NO_UPDATE_CHECK: '1' });
  const database = path.join(folder, 'v8_code_cache_v2');
  const files = ['', '-wal'].filter((ending) => fs.existsSync(database + ending)).map((ending) => [ending, fs.readFileSync(database + ending)]);
  const rows = JSON.parse(run('sqlite3', ['-json', database, 'SELECT specifier, hex(data) AS data FROM codecache']));
  const caches = Object.fromEntries(rows.map((row) => [row.specifier, Buffer.from(row.data, 'hex')]));
  for (const [ending, data] of files) save(`v8_code_cache_v2${ending}`, data, ending ? undefined : caches);
}

// Of nexe's loader, only its start is kept, which has the table of files if there is one.
function nexe(save) {
  const { folder, cache } = compiledApp();
  const base = write('nexe-base', host);
  for (const [tool, name, entry] of [['nexe3', 'nexe-3', 'greet.jsc'], ['nexe', 'nexe-5', 'snapshot/greet.jsc']]) {
    const output = path.resolve(`whole/${name}`);
    run(node, [`../node_modules/${tool}/index.js`, 'index.js', '--resource', 'greet.jsc', '--asset', base, '--output', output, '--silent'], {}, folder);
    const whole = fs.readFileSync(output);
    const loaderEnd = host.length + whole.readDoubleLE(whole.length - 16);
    const kept = whole.indexOf('\n', host.length);
    whole.writeDoubleLE(kept - host.length, whole.length - 16);
    save(`${name}.bin`, Buffer.concat([whole.subarray(0, kept), whole.subarray(loaderEnd)]), { [entry]: cache });
  }
}

// Only pkg's assets are made by pkg here, since it would download a Node for the rest. The script stands for its loader.
async function pkgSEA(save) {
  const { folder, cache } = compiledApp();
  const { generateSeaAssets } = require('@yao-pkg/pkg/lib-es5/sea-assets.js');
  const content = 1;
  const records = Object.fromEntries(fs.readdirSync(folder).map((name) => [`/carried/${name}`, { file: path.join(folder, name), [content]: true }]));
  for (const [name, doCompress] of [['plain', 0], ['brotli', 2]]) {
    const { assets, manifestPath } = await generateSeaAssets(records, '/carried/index.js', {}, emptyFolder('pkg-sea'), { doCompress });
    write('sea.json', JSON.stringify({ main: 'app/main.js', output: 'sea.blob', assets: { ...assets, __pkg_manifest__: manifestPath } }));
    run(node, ['--experimental-sea-config', 'sea.json']);
    save(`${name}.blob`, fs.readFileSync('sea.blob'), { '/carried/greet.jsc': cache });
  }
}

function typescript(save) {
  const folder = emptyFolder('typescript-cache');
  run(node, [write('typed.ts', 'const count: number = 3;\nconsole.log(count);\n')], { NODE_COMPILE_CACHE: folder });
  for (const file of fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    save(file.name, fs.readFileSync(path.join(file.parentPath, file.name)));
  }
}

module.exports = { deno, nexe, 'pkg-sea': pkgSEA, typescript };
