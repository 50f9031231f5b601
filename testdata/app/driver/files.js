// A stand-in for fs that keeps files in memory. What it does not implement fails, and never reaches the disk.
'use strict';
const real = require('fs');
const { record } = require('./log');

const files = new Map([
  ['/inkwell/documents/index.json', '{"notes":[]}'],
  ['/inkwell/userData/public/INPUT.html', '<p>hello</p>'],
]);
const descriptors = [];

function fail(code) {
  throw Object.assign(new Error(code), { code });
}

// electron-store writes through temporary files with random names, so only its final file is shown.
const isSettings = (path) => /^\/inkwell\/userData(\/config\.json.*)?$/.test(path);
const read = (path) => files.get(path) ?? fail('ENOENT');

const byPath = {
  readFile: (path, encoding) => (encoding ? read(path) : Buffer.from(read(path))),
  writeFile: (path, text) => void files.set(path, String(text)),
  exists: (path) => files.has(path),
  unlink: (path) => void files.delete(path),
  stat: (path) => ({ size: read(path).length, mode: 0o666, uid: process.getuid?.(), gid: process.getgid?.() }),
  realpath: (path) => path,
  mkdir() {},
  chmod() {},
  chown() {},
  open(path) {
    files.set(path, '');
    return descriptors.push(path) - 1;
  },
  rename(from, to) {
    files.set(to, read(from));
    files.delete(from);
  },
};

const fs = { constants: real.constants, promises: {} };
for (const name of Object.keys(real)) {
  if (name in fs || typeof real[name] !== 'function') continue;
  fs[name] = function () {
    fail('ENOSYS');
  };
}
for (const [name, operation] of Object.entries(byPath)) {
  const perform = (path, ...rest) => {
    if (!isSettings(path)) record(`file: ${name}`, path);
    return operation(path, ...rest);
  };
  fs[`${name}Sync`] = perform;
  fs.promises[name] = async (...values) => perform(...values);
  fs[name] = (...values) => {
    const callback = values.pop();
    fs.promises[name](...values).then((result) => callback(null, result), callback);
  };
}
fs.realpath.native = fs.realpath;
fs.writeSync = (descriptor, text) => void files.set(descriptors[descriptor], String(text));
fs.fsyncSync = fs.closeSync = () => {};

module.exports = { fs, files };
