exports.greet = function greet(name) {
  return `hello, ${name}`.padStart(20, '.');
};
