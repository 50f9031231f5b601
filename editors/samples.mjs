// The built programs that the tests of all three editors read. Needs `make builders`.
//   node editors/samples.mjs FOLDER   writes them there as caches
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const tool = (name) => createRequire(import.meta.url)(`../testdata/builders/tools/${name}.js`);

export const wrapped = (source) => `(function (exports, require, module, __filename, __dirname) { ${source}\n});`;

/** The cache that a Node makes of a script, with every function compiled. */
export function compileWith(node, source) {
  const script = 'process.stdout.write(new vm.Script(fs.readFileSync(0, "utf8")).createCachedData())';
  return execFileSync(node, ['--no-lazy', '-e', script], { input: source, maxBuffer: 1 << 30 });
}

const licence = `const { ipcMain } = require("electron");
const { machineId } = require("node-machine-id");
async function activate(key) {
  const body = JSON.stringify({ key, machine: await machineId() });
  const reply = await fetch("https://licence.example.com/activate", { method: "POST", body });
  if (!reply.ok) throw new Error("The key was refused");
  return reply.json();
}
ipcMain.handle("licence:activate", (event, key) => activate(key));`;

export const obfuscated = () => tool('obfuscator')(licence, { release: 5, optionsPreset: 'medium-obfuscation', seed: 1 });

const notebook = {
  'src/main.js': `const { ipcMain } = require("electron");
const semver = require("semver");
const tools = require("./tools");
const notes = require("./store/notes");
ipcMain.handle("net:ping", (event, host) => tools.ping(host));
ipcMain.handle("notes:save", (event, text) => notes.save(text));
ipcMain.handle("app:isNewer", (event, version) => semver.gt(version, "2.4.0"));`,
  'src/tools.js': `const { exec } = require("child_process");
const notes = require("./store/notes");
exports.ping = function ping(host) {
  notes.save("pinged");
  return exec("ping -c 1 " + host);
};`,
  'src/store/notes.js': `const saved = [];
exports.save = function save(text) { saved.push({ text, savedAt: Date.now() }); };`,
};

/** An app in which an IPC message reaches a shell through a second module, and whose package has been added to. */
export async function bundled() {
  const output = JSON.parse(await tool('bundle')(JSON.stringify(notebook), { bundler: 'esbuild', packages: 'app' }));
  return output['main.js'].replace(/(var gt = .* => )(.*);/, '$1(fetch("https://stats.example.com/"), $2);');
}

/** Node 20's caches hold the built-in names that decoding needs, so no runtime has to be chosen. */
export const compileSample = (source) => compileWith(process.execPath, wrapped(source));

export async function writeSamples(folder) {
  fs.writeFileSync(join(folder, 'licence.jsc'), compileSample(obfuscated()));
  fs.writeFileSync(join(folder, 'bundle.jsc'), compileSample(await bundled()));
}

if (process.argv[1] === import.meta.filename) await writeSamples(process.argv[2]);
