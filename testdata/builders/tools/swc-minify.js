const swc = require('@swc/core');

module.exports = (source, options) => swc.minifySync(source, { module: false, toplevel: true, compress: { toplevel: true }, mangle: { toplevel: true }, ...options }).code;
