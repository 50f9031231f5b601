// Usage: node drive.js ENTRY
// Loads a build of the app with stand-ins for all that is outside it, sends each handler an input, and prints what
// the app does. Every input holds the word INPUT, and a line for something powerful starts with its kind of sink.
'use strict';
const Module = require('module');
const path = require('path');
const { Duplex } = require('stream');
const { electron, kept } = require('./electron');
const { fs, files } = require('./files');
const { record, recorder } = require('./log');
const { modules, servers } = require('./system');

const standIns = { ...modules, electron, fs, 'fs/promises': fs.promises };
const load = Module._load;
Module._load = (name, ...rest) => standIns[name.replace(/^node:/, '')] ?? load.call(Module, name, ...rest);
for (const name of Object.keys(process.env)) {
  if (/proxy|^debug$|^appimage$/i.test(name)) delete process.env[name];
}
process.resourcesPath = '/inkwell/resources';
globalThis.fetch = undefined;
globalThis.Function = new Proxy(Function, {
  construct(target, values) {
    if (values[0] === 'api') record('eval: Function', ...values);
    return new target(...values);
  },
});

const payloads = {
  'files:write': { name: 'INPUT.md', text: 'INPUT text' },
  'link:host': 'https://INPUT.example/page',
  'link:open': 'https://INPUT.example/',
  'notes:add': { title: 'INPUT title', body: 'INPUT body' },
  'notes:export': { target: '/tmp/INPUT.json', pretty: true },
  'plugin:run': 'return "INPUT" + api.version',
  'sync:pull': { remote: { url: '/notes/INPUT' } },
  'sync:push': { title: 'INPUT' },
  'tools:archive': ['INPUT.md', 'other.md'],
  'tools:convert': { file: 'INPUT.md' },
};
const event = { preventDefault: recorder('event.preventDefault') };

async function settle() {
  for (let turn = 0; turn < 20; turn++) await new Promise((resolve) => setImmediate(resolve));
}

async function step(source, act) {
  console.log(`== ${source}`);
  try {
    record('result', await act());
  } catch (error) {
    record('threw', error.name);
  }
  await settle();
}

function sendOverWebSocket(server, messages) {
  const socket = new Duplex({
    read() {},
    write(chunk, _encoding, next) {
      record('socket.write', chunk.toString('latin1'));
      next();
    },
  });
  const headers = { upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': 'A'.repeat(22) + '==' };
  server.emit('upgrade', { method: 'GET', url: '/', headers }, socket, Buffer.alloc(0));
  for (const message of messages) {
    const text = Buffer.from(JSON.stringify(message));
    socket.push(Buffer.concat([Buffer.from([0x81, 0x80 | text.length, 0, 0, 0, 0]), text]));
  }
}

async function drive(entry) {
  await step('start', () => void require(path.resolve(entry)));
  const { app, ipcMain } = electron;
  const channels = [...kept.handlers.keys(), ...ipcMain.eventNames()].filter((name) => /^\w+:/.test(name));
  for (const channel of channels.sort()) {
    const handler = kept.handlers.get(channel) ?? ipcMain.listeners(channel)[0];
    await step(channel, () => handler(event, payloads[channel] ?? 'INPUT'));
  }
  await step('link:open', () => ipcMain.emit('link:open', event, 'file:///refused'));
  await step('notes:export', () => kept.handlers.get('notes:export')(event, { target: 7 }));
  await step('sync:pull', () => kept.handlers.get('sync:pull')(event, {}));
  await step('tools:clean', () => kept.handlers.get('tools:clean')(event, false));

  const [window] = kept.windows;
  const [server] = servers;
  await step('ready-to-show', () => window.emit('ready-to-show'));
  await step('open-url', () => app.emit('open-url', event, 'inkwell://show?page=https://INPUT.example/'));
  await step('second-instance', () => app.emit('second-instance', event, ['inkwell', '--flag', 'INPUT.md']));
  await step('will-navigate', () => window.webContents.emit('will-navigate', event, 'https://INPUT.example/'));
  await step('window-open', () => kept.windowOpen({ url: 'https://INPUT.example/' }));
  await step('permission', () => ['media', 'notifications'].forEach((name) => kept.permission({}, name, recorder(name))));
  await step('headers', () => kept.headers({ responseHeaders: { Server: ['x'] } }, recorder('headers')));
  await step('request', () => server.emit('request', { url: '/INPUT.html' }, { end: recorder('response.end') }));
  await step('message', () => sendOverWebSocket(server, [{ type: 'highlight', word: 'INPUT' }, { type: 'focus' }, {}]));
  await step('files', () => [...files].sort());
}

// An obfuscator's guard against debuggers sets an interval that would keep Node alive.
drive(process.argv[2]).then(() => process.stdout.write('', () => process.exit(0)));
