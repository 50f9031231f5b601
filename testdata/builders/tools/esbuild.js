// The options are those of esbuild's transform. The source may be TypeScript.
const esbuild = require('esbuild');

module.exports = async (source, options) => {
  const format = /^(import|export)\b/m.test(source) ? 'cjs' : undefined;
  return (await esbuild.transform(source, { loader: 'ts', platform: 'node', format, ...options })).code;
};
