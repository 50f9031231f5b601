// Joins an entry and what it requires from testdata/app into one file, as plainly as esbuild can. The options
// are esbuild's, but for `digest`, which stands for the files that are read.
const path = require('path');

module.exports = (contents, { digest, ...options }) =>
  require('esbuild').buildSync({
    stdin: { contents, resolveDir: path.join(__dirname, '../../app') },
    absWorkingDir: path.join(__dirname, '../../app'),
    preserveSymlinks: true,
    bundle: true,
    platform: 'node',
    write: false,
    logLevel: 'silent',
    ...options,
  }).outputFiles[0].text;
