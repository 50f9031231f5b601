// Fills each folder of testdata/containers with containers, the bare caches that went
// into them, and expected.json, which says which is where.
'use strict';
const crypto = require('node:crypto');
const path = require('node:path');
const { emptyFolder, write } = require('./common.js');

const makers = Object.assign({}, ...['modules', 'executables', 'stores', 'chromium', 'foreign'].map((name) => require(`./${name}.js`)));

const sha256 = (data) => crypto.createHash('sha256').update(data).digest('hex');

async function generate(name) {
  const folder = emptyFolder(path.join(__dirname, '../../testdata/containers', name));
  const expected = {};
  const bare = (cache) => path.basename(write(path.join(folder, `bare-${sha256(cache).slice(0, 8)}.jsc`), cache));
  // caches maps each entry to its bytes or, where the tool does not give those up, to what it says of them.
  await makers[name]((file, data, caches) => {
    write(path.join(folder, file), data);
    if (!caches) return;
    const entries = Object.entries(caches).map(([entry, cache]) => [entry, Buffer.isBuffer(cache) ? { file: bare(cache) } : cache]);
    expected[file] = Object.fromEntries(entries);
  });
  if (Object.keys(expected).length) write(path.join(folder, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
  console.log(`${name}: ${Object.keys(expected).join(' ')}`);
}

async function main(names) {
  for (const name of names.length ? names : Object.keys(makers)) await generate(name);
}

main(process.argv.slice(2));
