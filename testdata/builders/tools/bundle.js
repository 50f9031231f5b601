// The source is JSON that maps paths to texts, with the entry at src/main.ts or src/main.js. So is the output: it has
// main.js, main.js.map and any chunks. The options:
//   bundler   a key of `bundlers`
//   minify    as the bundler does it in production
//   commonjs  turn the sources into CommonJS first
//   packages  a folder, from testdata, whose node_modules is bundled
const fs = require('fs');
const os = require('os');
const path = require('path');
const { builtinModules } = require('module');
const esbuild = require('esbuild');

const external = ['electron', 'better-sqlite3', 'bufferutil', 'utf-8-validate'];
const isExternal = (id) => external.includes(id) || id.startsWith('node:') || builtinModules.includes(id);

function runWebpack(webpack, root, config) {
  const common = {
    context: root,
    entry: './src/main.js',
    target: 'node',
    devtool: 'source-map',
    externals: Object.fromEntries(external.map((name) => [name, `commonjs ${name}`])),
    node: { __dirname: false, __filename: false },
    output: { path: path.join(root, 'out'), filename: 'main.js' },
    resolve: { symlinks: false },
  };
  return new Promise((resolve, reject) => {
    webpack({ ...common, ...config }, (error, stats) => {
      if (error || stats.hasErrors()) reject(error ?? new Error(stats.toString('errors-only')));
      else resolve();
    });
  });
}

async function terse(root, options) {
  const file = path.join(root, 'out/main.js');
  const sourceMap = { content: fs.readFileSync(`${file}.map`, 'utf8') };
  const { code, map } = await require('terser').minify(fs.readFileSync(file, 'utf8'), { ...options, sourceMap });
  write(root, { 'out/main.js': code, 'out/main.js.map': map });
}

const bundlers = {
  esbuild: (root, minify) =>
    esbuild.build({
      absWorkingDir: root,
      entryPoints: ['src/main.js'],
      outfile: 'out/main.js',
      bundle: true,
      platform: 'node',
      preserveSymlinks: true,
      sourcemap: 'external',
      logLevel: 'silent',
      external,
      minify,
    }),

  webpack: (root, minify) => runWebpack(require('webpack'), root, { mode: minify ? 'production' : 'development' }),

  // Its parser knows nothing after ES2018, so the packages are lowered too, as its users have to.
  webpack4(root, minify) {
    write(root, {
      'lower.js': `module.exports = function (source) {
        const options = { target: 'es2018', sourcemap: true, sourcefile: this.resourcePath };
        const { code, map } = require(${JSON.stringify(require.resolve('esbuild'))}).transformSync(source, options);
        this.callback(null, code, JSON.parse(map));
      };`,
    });
    return runWebpack(require('webpack4'), root, {
      mode: minify ? 'production' : 'development',
      module: { rules: [{ test: /\.[cm]?js$/, type: 'javascript/auto', loader: path.join(root, 'lower.js') }] },
    });
  },

  async ncc(root, minify) {
    const options = { externals: external, minify, sourceMap: true, sourceMapRegister: false, cache: false, quiet: true };
    const { code, map, assets } = await require('@vercel/ncc')(path.join(root, 'src/main.js'), options);
    const chunks = Object.entries(assets).map(([name, { source }]) => [`out/${name}`, source]);
    write(root, { ...Object.fromEntries(chunks), 'out/main.js': code, 'out/main.js.map': map });
  },

  async rollup(root, minify) {
    const bundle = await require('rollup').rollup({
      input: path.join(root, 'src/main.js'),
      external: isExternal,
      preserveSymlinks: true,
      onwarn() {},
      plugins: [
        require('@rollup/plugin-node-resolve').nodeResolve({ exportConditions: ['node'], preferBuiltins: true }),
        require('@rollup/plugin-commonjs')(),
        require('@rollup/plugin-json')(),
      ],
    });
    await bundle.write({ dir: path.join(root, 'out'), format: 'cjs', interop: 'auto', sourcemap: true });
    if (minify) await terse(root, { toplevel: true });
  },

  // These are the settings that electron-vite gives a main process.
  async vite(root, minify) {
    const { build } = await import('vite');
    await build({
      root,
      configFile: false,
      logLevel: 'silent',
      resolve: { preserveSymlinks: true, mainFields: ['module', 'jsnext:main', 'jsnext'], conditions: ['node'] },
      define: { 'process.env': 'process.env' },
      ssr: { noExternal: true },
      build: {
        ssr: 'src/main.js',
        outDir: 'out',
        target: 'node20',
        sourcemap: 'hidden',
        minify: minify && 'esbuild',
        rollupOptions: { external: isExternal, output: { format: 'cjs', entryFileNames: 'main.js' } },
      },
    });
  },

  async browserify(root, minify) {
    // It reads no `exports`, and the `main` of axios is an ES module.
    const packageFilter = (manifest) => ({ ...manifest, main: manifest.exports?.['.']?.default?.require ?? manifest.main });
    const options = { basedir: root, node: true, detectGlobals: false, debug: true, preserveSymlinks: true, packageFilter };
    const bundler = require('browserify')('./src/main.js', options).exclude([...external, 'supports-color']);
    const text = await new Promise((resolve, reject) => {
      bundler.bundle((error, buffer) => (error ? reject(error) : resolve(buffer.toString())));
    });
    const [code, map] = text.split(/\/\/# sourceMappingURL=data:application\/json;charset=utf-8;base64,(?=\S*\s*$)/);
    write(root, { 'out/main.js': code, 'out/main.js.map': Buffer.from(map, 'base64') });
    if (minify) await terse(root, {});
  },
};

function write(root, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
}

function toJavaScript([name, text], format) {
  if (!name.startsWith('src/') || !/\.[jt]s$/.test(name)) return [name, text];
  const { code } = esbuild.transformSync(text, { loader: 'ts', target: 'es2022', format });
  return [name.replace(/\.ts$/, '.js'), code];
}

module.exports = async (source, { bundler, minify = false, commonjs = false, packages }) => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'jscls-bundle-')));
  try {
    const format = commonjs || bundler === 'browserify' ? 'cjs' : undefined;
    write(root, Object.fromEntries(Object.entries(JSON.parse(source)).map((file) => toJavaScript(file, format))));
    if (packages) {
      fs.symlinkSync(path.join(__dirname, '../..', packages, 'node_modules'), path.join(root, 'node_modules'), 'junction');
    }
    await bundlers[bundler](root, minify);
    const out = path.join(root, 'out');
    const names = fs.readdirSync(out, { recursive: true }).filter((name) => /\.(c?js|map)$/.test(name));
    return JSON.stringify(Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(out, name), 'utf8')])));
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
};
