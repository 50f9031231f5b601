'use strict';

const currency = 'EUR';

class Invoice {
  constructor(customer) {
    this.customer = customer;
    this.lines = [];
  }

  add(label, price) {
    this.lines.push({ label, price, unit: 'EUR' });
    return this;
  }

  total() {
    let sum = 0;
    for (let i = 0; i < this.lines.length; i++) sum += this.lines[i].price;
    return sum * 1.19;
  }
}

function makeCounter(prefix) {
  let count = 0;
  return function next() {
    count += 1;
    return prefix + String(count).padStart(4, '0');
  };
}

function parsePrice(text) {
  try {
    const match = /^(\d+) EUR$/.exec(text);
    return Number(match[1]);
  } catch (error) {
    console.log('not a price in', 'EUR', error.message);
    return 0;
  }
}

function banner(invoice) {
  return '🧾 Invoice' + 'abc'.padStart(8) + invoice.total().toFixed(2) + currency;
}

const nextNumber = makeCounter('INV-');
const invoice = new Invoice('Café Zoë').add('coffee', parsePrice('3 EUR'));
console.log(nextNumber(), banner(invoice));
