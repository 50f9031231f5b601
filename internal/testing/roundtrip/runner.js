// Runs programs for package roundtrip: one JSON request a line on stdin, and one
// reply a line on stdout. It needs Node 16 or later.
'use strict';

const fs = require('fs');
const Module = require('module');
const path = require('path');
const readline = require('readline');
const util = require('util');
const vm = require('vm');

const TIMEOUT = 20000;
const MAX_LOG = 100000;

const prelude = new vm.Script(process.argv[1]);
const idle = () => new Promise(setImmediate);

function firstLine(error) {
  try {
    return String(error).split('\n')[0];
  } catch {
    return 'a value with no text was thrown';
  }
}

// Evaluates a program as if it were the file at `file`, whose neighbours it may import.
async function evaluate({ source, form, file, imports, timeout }, context, commonJS) {
  const modules = new Map();
  const synthetic = (values) =>
    new vm.SyntheticModule(Object.keys(values), function () {
      for (const [name, value] of Object.entries(values)) this.setExport(name, value);
    }, { context });
  const read = (identifier, type) => {
    if (identifier.startsWith('node:')) return synthetic({ ...require(identifier), default: require(identifier) });
    const text = identifier === file && form === 'module' ? source : (imports?.[path.basename(identifier)] ?? fs.readFileSync(identifier, 'utf8'));
    if (type === 'json') return synthetic({ default: vm.runInContext('JSON', context).parse(text) });
    return new vm.SourceTextModule(text, { context, identifier, importModuleDynamically });
  };
  const load = (specifier, _referrer, extra) => {
    const identifier = specifier.startsWith('node:') ? specifier : path.resolve(path.dirname(file), specifier);
    if (!modules.has(identifier)) modules.set(identifier, read(identifier, extra?.attributes?.type));
    return modules.get(identifier);
  };
  let linking = Promise.resolve();
  async function importModuleDynamically(specifier, referrer, attributes) {
    const module = load(specifier, referrer, { attributes });
    linking = linking.catch(() => {}).then(() => module.status === 'unlinked' && module.link(load));
    await linking;
    if (module.status !== 'evaluating') await module.evaluate({ timeout: timeout || TIMEOUT });
    return module;
  }
  if (form === 'module') return (await importModuleDynamically(file)).namespace;
  const script = new vm.Script(form === 'script' ? source : Module.wrap(source), { filename: file, importModuleDynamically });
  const value = script.runInContext(context, { timeout: timeout || TIMEOUT });
  if (form === 'script') return undefined;
  value.call(commonJS.exports, commonJS.exports, require, commonJS, file, path.dirname(file));
  return commonJS.exports;
}

// An error's message quotes the source and its names, so only ours is compared.
function show(value, depth = 0) {
  if (typeof value === 'function') return `function ${show(Object.getOwnPropertyDescriptor(value, 'name')?.value)}/${value.length}`;
  if (value === null || typeof value !== 'object') return util.inspect(value, { maxStringLength: null });
  if (util.types.isNativeError(value)) return value.name === 'Error' ? `Error: ${value.message}` : value.name;
  if (util.types.isProxy(value)) return 'proxy';
  if (util.types.isRegExp(value)) return String(value);
  if (depth > 4) return '…';
  const entries = Reflect.ownKeys(value).map((key) => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    const parts = 'value' in property ? [property.value] : [property.get, property.set];
    return `${String(key)}: ${parts.map((part) => show(part, depth + 1)).join(' ')}`;
  });
  if (util.types.isMap(value) || util.types.isSet(value)) entries.push(show([...value], depth + 1));
  return `${Array.isArray(value) ? 'array' : Object.getPrototypeOf(value) ? '' : 'bare'}{${entries.join(', ')}}`;
}

// Records what a program logs, throws and exports.
async function run(request) {
  const lines = [];
  const log = (...values) => {
    if (lines.length > MAX_LOG) throw new Error('the log is too long');
    lines.push(values.map((value) => show(value)).join(' '));
    return values[values.length - 1];
  };
  const printed = [];
  const context = vm.createContext({ log, console: { log: (...values) => void (printed.push(...values), log(...values)) }, Buffer, URL });
  prelude.runInContext(context);
  evaluate(request, context, { exports: {} }).then(
    (exported) => (printed.push(...Object.values(exported ?? {})), lines.push(`exports ${show(exported)}`)),
    (error) => lines.push(`throws ${show(error)}`),
  );
  await idle();
  if (request.exercise) {
    for (const value of printed.splice(0)) context.exercise(value);
    await idle();
  }
  return { log: lines };
}

const harness = new Map();

function include(folder, name, context) {
  if (!harness.has(name)) harness.set(name, new vm.Script(fs.readFileSync(path.join(folder, name), 'utf8')));
  harness.get(name).runInContext(context);
}

function newRealm(print) {
  const context = vm.createContext({ print });
  context.$262 = {
    global: vm.runInContext('this', context),
    createRealm: () => newRealm(print).$262,
    evalScript: (source) => vm.runInContext(source, context),
    detachArrayBuffer: (buffer) => globalThis.structuredClone(buffer, { transfer: [buffer] }),
  };
  return context;
}

// A test passes on empty text too, so its assertions are counted.
function countAssertions(context, count) {
  const counted = (check) => new Proxy(check, { apply: (...args) => (count(), Reflect.apply(...args)) });
  if (!context.assert) return;
  for (const name of ['sameValue', 'notSameValue', 'throws', 'compareArray', 'throwsAsync']) {
    if (context.assert[name]) context.assert[name] = counted(context.assert[name]);
  }
  for (const name of ['assert', 'verifyProperty']) if (context[name]) context[name] = counted(context[name]);
}

async function test262(request) {
  let [printed, error, assertions, isSettled] = ['', '', 0, false];
  const context = newRealm((text) => (printed ||= String(text)));
  for (const name of request.includes ?? []) include(request.harness, name, context);
  countAssertions(context, () => assertions++);
  evaluate(request, context).then(
    () => (error = request.throws ? `no ${request.throws} was thrown` : ''),
    (thrown) => (error = request.throws && thrown?.constructor?.name === request.throws ? '' : firstLine(thrown) || 'thrown'),
  ).then(() => (isSettled = true));
  for (let turns = 0; turns < 20 && (!isSettled || (request.async && !printed)); turns++) await idle();
  if (!isSettled) error = 'it never finished';
  if (request.async && !error && printed !== 'Test262:AsyncTestComplete') error = printed.split('\n')[0] || '$DONE was never called';
  return { error, assertions };
}

async function serve() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    let reply;
    try {
      reply = await { run, test262 }[request.action](request);
    } catch (error) {
      reply = { error: firstLine(error) };
    }
    process.stdout.write(`${JSON.stringify(reply)}\n`);
  }
}

process.on('unhandledRejection', () => {});
serve();
