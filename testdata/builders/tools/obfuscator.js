// The options are javascript-obfuscator's, but for `release`, which is 2 to 5.
const releases = new Map();

// The releases bring different versions of reflect-metadata, which replace each other's functions on Reflect.
const metadataFunctions = () =>
  Object.fromEntries(Object.getOwnPropertyNames(Reflect).filter((key) => /metadata|decorate/i.test(key)).map((key) => [key, Reflect[key]]));

function load(release) {
  for (const key of Object.keys(metadataFunctions())) delete Reflect[key];
  for (const file of Object.keys(require.cache)) if (file.includes('reflect-metadata')) delete require.cache[file];
  return { tool: require(`obfuscator${release}`), functions: metadataFunctions() };
}

module.exports = (source, { release, ...options }) => {
  if (!releases.has(release)) releases.set(release, load(release));
  const { tool, functions } = releases.get(release);
  Object.assign(Reflect, functions);
  return tool.obfuscate(source, options).getObfuscatedCode();
};
