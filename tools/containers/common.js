// What the makers in this folder share. They run in the work folder.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const work = process.cwd();

function run(command, args, env = {}, cwd = work) {
  return execFileSync(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] });
}

function build(name) {
  return run(path.join(__dirname, '../get-build'), [name]).toString().trim();
}

function emptyFolder(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  return path.resolve(folder);
}

function write(file, data, mode) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, data, { mode });
  return path.resolve(file);
}

// Runs a program under record.js, and returns the caches that V8 made, by file name.
function recorded(action) {
  const folder = emptyFolder('recorded');
  action({ NODE_OPTIONS: `--require ${path.join(__dirname, 'record.js')}`, RECORD_TO: folder });
  return Object.fromEntries(fs.readdirSync(folder).map((name) => [decodeURIComponent(name), fs.readFileSync(path.join(folder, name))]));
}

module.exports = { work, run, build, emptyFolder, write, recorded };
