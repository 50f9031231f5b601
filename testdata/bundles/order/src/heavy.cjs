console.log('heavy');
let calls = 0;
module.exports = {
  get calls() {
    return ++calls;
  },
};
