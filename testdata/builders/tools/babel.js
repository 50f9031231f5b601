// The options are those of preset-env, but for `target`, which is es5 or es2015.
const babel = require('@babel/core');

const browsers = { es5: { ie: '11' }, es2015: { chrome: '54' } };
const presets = new Map(); // Babel sets a preset up again for each new object.

module.exports = (source, options) => {
  const key = JSON.stringify(options);
  const { target, ...rest } = options;
  if (!presets.has(key)) {
    presets.set(key, [[require('@babel/preset-env').default, { targets: browsers[target], modules: 'commonjs', ...rest }]]);
  }
  const settings = { presets: presets.get(key), sourceType: 'unambiguous', babelrc: false, configFile: false, compact: false };
  return babel.transformSync(source, settings).code;
};
