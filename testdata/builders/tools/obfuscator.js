// The options are javascript-obfuscator's, but for `release`, which is 2 to 5.
module.exports = (source, { release, ...options }) =>
  require(`obfuscator${release}`).obfuscate(source, options).getObfuscatedCode();
