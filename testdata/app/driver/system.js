// Stand-ins for processes, the network and SQLite. Nothing is run and nothing is contacted.
'use strict';
const { EventEmitter } = require('events');
const { Readable, Writable } = require('stream');
const { promisify } = require('util');
const { record, recorder } = require('./log');

const servers = [];

function launcher(name) {
  return (...values) => {
    record(`process: ${name}`, ...values);
    const callback = values.find((value) => typeof value === 'function');
    if (callback) setImmediate(callback, null, 'first\nsecond\n', '');
    return new EventEmitter();
  };
}

const childProcess = {};
for (const name of ['exec', 'execFile', 'execSync', 'execFileSync', 'spawn', 'spawnSync', 'fork']) {
  childProcess[name] = launcher(name);
}
childProcess.exec[promisify.custom] = recorder('process: exec', Promise.resolve({ stdout: 'pong' }));

function request(options, onResponse) {
  record('url: request', options.method, `${options.protocol}//${options.hostname}${options.path}`);
  const outgoing = new Writable({
    write(chunk, _encoding, next) {
      record('request body', String(chunk));
      next();
    },
  });
  outgoing.setTimeout = () => outgoing;
  outgoing.on('finish', () => {
    const response = Readable.from([Buffer.from('{"synced":true}')]);
    onResponse(Object.assign(response, { statusCode: 200, headers: { 'content-type': 'application/json' } }));
  });
  return outgoing;
}

function createServer(onRequest) {
  const server = Object.assign(new EventEmitter(), { listen: recorder('server.listen') });
  servers.push(server.on('request', onRequest));
  return server;
}

function refuse() {
  throw new Error('the driver has no network');
}

const web = { request, get: refuse, createServer, Agent: class {}, STATUS_CODES: require('http').STATUS_CODES };
const sockets = { connect: refuse, createConnection: refuse, createServer: refuse, isIP: require('net').isIP };

function Database(file) {
  record('new Database', file);
  this.exec = recorder('sql: exec');
  this.prepare = recorder('sql: prepare', { all: recorder('statement.all', [{ id: 1 }]) });
}

module.exports = {
  servers,
  modules: {
    child_process: childProcess,
    http: web,
    https: web,
    http2: { connect: refuse, constants: require('http2').constants },
    net: sockets,
    tls: sockets,
    'better-sqlite3': Database,
  },
};
