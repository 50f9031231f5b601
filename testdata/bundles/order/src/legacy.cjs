exports.name = 'legacy';
const partner = require('./partner.cjs');
console.log('legacy', this === module.exports);

exports.partner = () => partner.seen;
exports.heavy = () => require('./heavy.cjs');
exports.flaky = () => {
  try {
    return require('./throws.cjs');
  } catch (error) {
    return error.message;
  }
};
try {
  require('supports-color');
} catch (error) {
  exports.optional = error.code;
}
