// Lowers with an earlier `release` of Babel, to ES5, or of esbuild, to ES2015. `make helper-table` installs those.
module.exports = (source, { release }) => {
  const tool = require(`../../../tools/helpers/releases/node_modules/${release}`);
  if (release.startsWith('esbuild')) return tool.transformSync(source, { loader: 'ts', target: 'es2015', format: 'cjs' }).code;
  return tool.transform(source, { presets: [['env', { targets: { ie: '11' }, modules: 'commonjs' }]] }).code;
};
