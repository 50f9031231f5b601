// Compiles the programs beside it as bytenode does: node --no-lazy compile.js, with Node 24.12.0.
// The notes of app-1.jsc name its bytes, so that cache is never made again.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

for (const name of ['app-1', 'app-2', 'scopes']) {
  const cache = path.join(__dirname, `${name}.jsc`);
  const source = fs.readFileSync(path.join(__dirname, `${name}.js`), 'utf8');
  if (!fs.existsSync(cache)) fs.writeFileSync(cache, new vm.Script(Module.wrap(source)).createCachedData());
}
