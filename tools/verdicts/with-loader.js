// Runs inside each Node build, for loaders.js. It runs only caches of the programs below.
//
//   with-loader.js make FOLDER       writes each kind of cache
//   with-loader.js LOADER FILE       loads and runs one, and prints what became of it
'use strict';
const fs = require('fs');
const path = require('path');
const vm = require('vm');
const zlib = require('zlib');

// This text is a script, a function's body and a module alike.
const program = 'const sum = [40, 2].reduce(function (a, b) { return a + b; }); globalThis.answer = sum;';
const importing = 'globalThis.answer = (function load() { return import("node:os"); })().then(function () { return 42; });';
const parameters = ['exports', 'require', 'module', '__filename', '__dirname'];

const packageFile = (name, file) => path.join(process.env.NODE_PATH, name, file);

async function make(folder) {
  const save = (name, data) => fs.writeFileSync(path.join(folder, `${name}.jsc`), data);
  const prefixed = (cache, length) => {
    const prefix = Buffer.alloc(28);
    prefix.write('EVBC0001');
    prefix.writeUInt32LE(length, 8);
    return Buffer.concat([prefix, cache]);
  };
  const otherFlags = (cache) => {
    const copy = Buffer.from(cache);
    copy[12] ^= 1;
    return copy;
  };

  const bytenode = require('bytenode');
  const compile = async (text, compress) => {
    fs.writeFileSync('program.js', text);
    return fs.readFileSync(await bytenode.compileFile({ filename: 'program.js', compress }));
  };
  const wrapper = await compile(program);
  save('bytenode', wrapper);
  save('bytenode-brotli', await compile(program, true));
  save('bytenode-gzip', zlib.gzipSync(wrapper));
  save('bytenode-other-flags', otherFlags(wrapper));
  save('bytenode-import', await compile(importing));
  // The stream's first tag and what follows it.
  const headerSize = parseInt(process.versions.node, 10) < 22 ? 24 : 32;
  save('bytenode-overwritten', Buffer.from(wrapper).fill(0xff, headerSize, headerSize + 6));

  save('script', new vm.Script(program, { filename: 'script' }).createCachedData());
  save('module', new vm.SourceTextModule(program, { identifier: 'module' }).createCachedData());

  const viteCompile = (text) => Buffer.from(require(packageFile('electron-vite', 'bin/bytecode-compiler.cjs'))(text).cachedData, 'base64');
  const body = viteCompile(program);
  save('function', body);
  save('vite', prefixed(body, program.length));
  save('vite-other-flags', prefixed(otherFlags(body), program.length));
  save('vite-other-length', prefixed(body, program.length + 1));
  save('vite-script', prefixed(wrapper, require('module').wrap(program).length));
  save('vite-import', prefixed(viteCompile(importing), importing.length));
}

// electron-vite keeps its loader as a list of lines, which it writes beside an app.
function installViteLoader(name) {
  const chunks = packageFile(name, 'dist/chunks');
  const text = fs.readdirSync(chunks).map((file) => fs.readFileSync(path.join(chunks, file), 'utf8')).join('');
  const lines = vm.runInThisContext(/const bytecodeModuleLoaderCode = (\[.*?\n\]);/s.exec(text)[1]);
  vm.compileFunction(lines.join('\n'), ['require'])(require);
}

function run(compiled, action) {
  if (compiled.cachedDataRejected) throw new Error('cachedDataRejected');
  return action();
}

// The last three set the flags that the caches were made with, and pass the real source.
const loaders = {
  bytenode: (file) => require('bytenode') && require(file),
  'electron-vite-5': (file) => installViteLoader('electron-vite-5') || require(file),
  'electron-vite-6': (file) => installViteLoader('electron-vite') || require(file),
  script(file) {
    require('bytenode');
    const script = new vm.Script(program, { cachedData: fs.readFileSync(file) });
    run(script, () => script.runInThisContext());
  },
  function(file) {
    require('bytenode');
    const body = vm.compileFunction(program, parameters, { cachedData: fs.readFileSync(file) });
    // Node 16 does not say that it rejected the cache, and compiles the source instead.
    if (body.cachedDataRejected === undefined) process.exit(console.log('not told'));
    run(body, body);
  },
  async module(file) {
    require('bytenode');
    const module = new vm.SourceTextModule(program, { cachedData: fs.readFileSync(file) });
    await module.link(() => {});
    await module.evaluate();
  },
};

async function load(loader, file) {
  try {
    await loaders[loader](file);
  } catch (error) {
    return `throws\t${error.message.replace(file, 'FILE')}`;
  }
  try {
    return (await globalThis.answer) === 42 ? 'runs' : 'does nothing';
  } catch (error) {
    return `throws later\t${error.message}`;
  }
}

const [command, file] = process.argv.slice(2);
if (command === 'make') make(file);
else load(command, file).then(console.log);
