// Prints, as JSON, what each release in package.json makes of the module on stdin. A tslib gives its own text.
'use strict';

const fs = require('fs');
const path = require('path');

const source = fs.readFileSync(0, 'utf8');
const outputs = [];
for (const release of Object.keys(require('./package.json').devDependencies)) {
  const add = (tool, text) => outputs.push({ tool, release, text });
  if (release.startsWith('tslib')) {
    const text = fs.readFileSync(path.join(__dirname, 'node_modules', release, 'tslib.es6.js'), 'utf8');
    add('tsc', text.replace(/^export (default \{[^}]*\})?/gm, ''));
  } else if (release.startsWith('babel')) {
    // The oldest cannot read fields, and their private members are left out of the table.
    const plain = source.replace(/^.*(#|field = ).*$/gm, '');
    for (const targets of [{ ie: '11' }, { chrome: '54' }]) {
      add('Babel', require(release).transform(plain, { presets: [['env', { targets, modules: 'commonjs' }]] }).code);
    }
  } else {
    // Before 0.18 it could not lower an async generator.
    const lowered = release < 'esbuild-0.18' ? source.replace(/^export async function\*.*/m, '') : source;
    add('esbuild', require(release).transformSync(lowered, { target: 'es2015', format: 'cjs' }).code);
  }
}
process.stdout.write(JSON.stringify(outputs));
