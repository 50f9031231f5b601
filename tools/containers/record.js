// Preloaded into a tool, this saves each cache as V8 hands it over, before the tool wraps it.
'use strict';
const fs = require('fs');
const path = require('path');
const vm = require('vm');

function record(name, cache) {
  if (cache) fs.writeFileSync(path.join(process.env.RECORD_TO, encodeURIComponent(name || 'cache')), cache);
  return cache;
}

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    record(options && options.filename, this.cachedData);
  }

  createCachedData() {
    return record('', super.createCachedData());
  }
};

const { compileFunction } = vm;
vm.compileFunction = (...args) => {
  const compiled = compileFunction(...args);
  record('', compiled.cachedData);
  return compiled;
};
