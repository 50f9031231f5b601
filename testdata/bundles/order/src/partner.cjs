// It sees only a part of the module that requires it.
module.exports = { seen: Object.keys(require('./legacy.cjs')) };
