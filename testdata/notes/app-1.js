'use strict';

const handlers = new Map();
const limit = 3;

function handle(channel, callback) {
  handlers.set(channel, callback);
}

function total(prices) {
  let sum = 0;
  for (let i = 0; i < prices.length && i < limit; i++) sum += prices[i];
  return sum;
}

function discount(price) {
  return price * 0.9;
}

function counter(step) {
  let count = 0;
  return () => (count += step);
}

function shadow(outer) {
  const count = outer + 1;
  return () => ({ count, limit });
}

class Cart {
  #items = [];
  add(price) {
    this.#items.push(price);
    return this;
  }
  close() {
    return 'closed';
  }
  pay() {
    return discount(total(this.#items)) + this.close();
  }
}

class Till {
  close() {
    return 'closed';
  }
}

exports.login = function (user) {
  return user.padStart(6) + total([1, 2]);
};
handle('window:close', () => 'done');
handle('window:open', () => 'done');
const twins = [function () { return () => 1; }, function () { return () => 2; }];

console.log(new Cart().add(10).pay(), new Till().close(), exports.login('ann'), counter(2)(), shadow(1)(), twins[1]()(), handlers.size);
