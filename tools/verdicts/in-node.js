// Runs inside each Node build, for tools/verdicts. No cache is ever run.
//
//   in-node.js make FILE        writes a cache
//   in-node.js plain FILE       prints cachedDataRejected
//   in-node.js bytenode FILE    the same, after patching the header as bytenode does
'use strict';
const fs = require('fs');
const vm = require('vm');

// The built-in names give the cache references into the read-only heap.
const source = '[Promise.any, Promise.all, [].join, x.status, x.reason, x.fulfilled, x.padStart, x.$, x.g, async () => 1]';
const [command, file] = process.argv.slice(2);

function make(text) {
  const script = new vm.Script(text, { produceCachedData: true });
  return script.cachedData;
}

// What bytenode 1.7 does before it loads a cache, on Node 12 and later.
function patched(data) {
  const copy = Buffer.from(data);
  make('0').copy(copy, 12, 12, 16);
  return copy;
}

if (command === 'make') {
  fs.writeFileSync(file, make(source));
} else {
  const data = fs.readFileSync(file);
  const cachedData = command === 'bytenode' ? patched(data) : data;
  console.log(new vm.Script(source, { cachedData }).cachedDataRejected);
}
