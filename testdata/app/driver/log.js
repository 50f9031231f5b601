'use strict';

function show(value) {
  return JSON.stringify(value, (_key, part) => (typeof part === 'function' ? '[function]' : part)) ?? 'undefined';
}

// record prints one thing that the app did.
exports.record = (what, ...values) => console.log([what, ...values.map(show)].join(' '));

// recorder returns a function that records its calls and gives `result`.
exports.recorder = (what, result) => (...values) => {
  exports.record(what, ...values);
  return result;
};
