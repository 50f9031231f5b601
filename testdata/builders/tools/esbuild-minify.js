const esbuild = require('esbuild');

module.exports = async (source, options) =>
  (await esbuild.transform(source, { minify: true, platform: 'node', format: 'cjs', ...options })).code;
