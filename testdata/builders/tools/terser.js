const terser = require('terser');

module.exports = async (source, options) => (await terser.minify(source, { toplevel: true, ...options })).code;
