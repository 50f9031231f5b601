'use strict';

const fs = require('fs');
const Module = require('module');
const path = require('path');
const v8 = require('v8');
const vm = require('vm');

v8.setFlagsFromString('--no-lazy');
v8.setFlagsFromString('--no-flush-bytecode');

const here = (...parts) => path.join(__dirname, ...parts);

function build(folder, edit) {
  for (const name of fs.readdirSync(here('src'), { recursive: true }).filter((name) => name.endsWith('.js'))) {
    const script = new vm.Script(Module.wrap(edit(fs.readFileSync(here('src', name), 'utf8'))));
    fs.mkdirSync(path.dirname(here(folder, name)), { recursive: true });
    fs.writeFileSync(here(folder, `${name}c`), script.createCachedData());
  }
}

build('dist', (text) => text);
build('next', (text) => text.replace('orders.push(order);\n}', 'orders.unshift(order);\n}\nexports.count = () => orders.length;'));

const cachedData = fs.readFileSync(here('dist/lib/prices.jsc'));
const prices = {};
new vm.Script(`"${'\u200b'.repeat(cachedData.readUInt32LE(8) - 2)}"`, { cachedData }).runInThisContext()(prices);
try {
  prices.net({ items: [] });
} catch (error) {
  fs.writeFileSync(here('trace.txt'), `${error.stack.replaceAll(__dirname, '/shop')}\n`);
}
