// The options are those of `jsc` in .swcrc. The source may be TypeScript.
const swc = require('@swc/core');

module.exports = (source, options) => {
  const isModule = /^(import|export)\b/m.test(source);
  const jsc = { parser: { syntax: 'typescript' }, ...options };
  return swc.transformSync(source, { swcrc: false, isModule, module: isModule ? { type: 'commonjs' } : undefined, jsc }).code;
};
