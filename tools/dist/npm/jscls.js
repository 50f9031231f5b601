#!/usr/bin/env node
// Runs the binary from the package for this platform, which npm chose among the optional dependencies.
'use strict';
const { spawn } = require('node:child_process');

function fail(message) {
  console.error(`jscls: ${message}`);
  process.exit(2);
}

function findBinary() {
  const name = `jscls-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/${process.platform === 'win32' ? 'jscls.exe' : 'jscls'}`);
  } catch {
    return fail(`the package ${name} is not installed: npm left out optional dependencies, or there is none for this platform`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
for (const signal of signals) process.on(signal, () => child.kill(signal));
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => {
  if (code !== null) process.exit(code);
  for (const name of signals) process.removeAllListeners(name);
  process.exitCode = 2; // should the signal be one that Node ignores
  process.kill(process.pid, signal);
});
