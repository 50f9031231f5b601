// Compiles for package roundtrip: one JSON request a line on stdin, and one reply a line on
// stdout. It runs on Node 8 and later.
'use strict';

const Module = require('module');
const v8 = require('v8');
const vm = require('vm');

function compile({ source, form }) {
  if (form === 'module') return new vm.SourceTextModule(source).createCachedData();
  if (form === 'function') {
    return vm.compileFunction(source, ['exports', 'require', 'module', '__filename', '__dirname'], { produceCachedData: true }).cachedData;
  }
  return new vm.Script(form === 'script' ? source : Module.wrap(source), { produceCachedData: true }).cachedData;
}

v8.setFlagsFromString('--no-lazy');
v8.setFlagsFromString('--no-compilation-cache');
if (parseInt(process.versions.node, 10) >= 12) v8.setFlagsFromString('--no-flush-bytecode');
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  let reply;
  try {
    reply = { cache: compile(JSON.parse(line)).toString('base64') };
  } catch (error) {
    reply = { error: String(error) };
  }
  process.stdout.write(`${JSON.stringify(reply)}\n`);
});
