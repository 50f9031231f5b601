import dayjs from 'dayjs';

export class Ledger {
  constructor({ currency, limit }) {
    this.currency = currency;
    this.limit = limit;
    this.entries = [];
  }

  add({ amount, at }) {
    if (amount > this.limit) throw new RangeError(`over the limit of ${this.limit} ${this.currency}`);
    this.entries.push({ amount, at });
    return this.entries[this.entries.length - 1];
  }

  inMonth(month) {
    return this.entries.filter((entry) => entry.at.startsWith(month));
  }
}

export const formatEntry = (entry) => `${dayjs(entry.at).toISOString()}: ${entry.amount}`;
