const { save: keep } = require('./store.js');

const archive = { save() {} };

exports.record = function record(order) {
  archive.save(order);
  keep(order);
};
