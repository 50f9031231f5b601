// V8's side of the benchmark, run by the Node that is measured.
//
//   v8.js make FILE COPIES   writes FILE.source.js and its cache FILE.jsc, as bytenode would
//   v8.js load FILE          deserializes FILE.jsc again and again; prints the milliseconds and
//                            page faults of the first time, and of the best
//   v8.js print FILE         compiles FILE.source.js under --print-bytecode
'use strict';

const fs = require('fs');
const Module = require('module');
const path = require('path');
const v8 = require('v8');
const vm = require('vm');

v8.setFlagsFromString('--no-lazy');
v8.setFlagsFromString('--no-flush-bytecode');

const [action, file, copies] = process.argv.slice(2);
const compile = () => new vm.Script(Module.wrap(fs.readFileSync(`${file}.source.js`, 'utf8')));

function make() {
  const { npmPackage } = require('../fixtures/common');
  const text = fs.readFileSync(path.join(npmPackage('typescript', '4.9.5'), 'lib/typescript.js'), 'utf8');
  fs.writeFileSync(`${file}.source.js`, copies === '1' ? text : `(function () {${text}\n})();\n`.repeat(Number(copies)));
  fs.writeFileSync(`${file}.jsc`, compile().createCachedData());
}

function load() {
  const cachedData = fs.readFileSync(`${file}.jsc`);
  const source = Buffer.alloc(cachedData.readUInt32LE(8), ' ').toString('latin1');
  const loads = Array.from({ length: 12 }, () => {
    const faults = process.resourceUsage().minorPageFault;
    const start = performance.now();
    const script = new vm.Script(source, { cachedData });
    const elapsed = performance.now() - start;
    if (script.cachedDataRejected) throw new Error('V8 rejected its own cache');
    return [elapsed, process.resourceUsage().minorPageFault - faults];
  });
  const best = loads.reduce((a, b) => (b[0] < a[0] ? b : a));
  console.log([...loads[0], ...best].join(' '));
}

function print() {
  v8.setFlagsFromString('--print-bytecode');
  compile();
}

({ make, load, print })[action]();
