// Every kind of object that real caches hold, in syntax that Node 16 can parse.
// Sloppy on purpose, for `with`.

const literals = {
  smis: [1, -2, 300, 70000, 1073741823, -1073741824],
  doubles: [1.5, , -0, 2147483648, 1e300, 5e-324],
  holes: [, 'first', , null, true, false, undefined],
  nested: { point: { x: 1, y: 2.5 }, rows: [[1, 2], [0.5, 1.5], ['left', { deep: [] }]], empty: {} },
  7: 'seven',
  1.5: 'fraction',
  bare: { __proto__: null, key: 'value' },
  partly: { known: 1, computed: Date.now(), list: [1, Date.now(), 3] },
  patterns: [/^(?<user>\w+)@[a-z]+$/giu, /a.b/sy, /世界/m],
  big: [0n, 1n, -255n, 18446744073709551616n, 0xffffffffffffffffffffffffn],
};

function numbers(use) {
  use(0.1, -0, 1e21, 2147483647, 2147483648, 4294967296, Infinity, NaN);
  use(12345678901234567890123n, -1n);
}

function strings(use) {
  use('Café', 'Привет, 世界', 'rocket 🚀', 'lone \ud800 high', 'lone \udc00 low', 'nul \0 inside');
  use('line one\nline two\r\n\ttabbed', '\x1b[31mred\x1b[0m\x9b\x07', 'safe\u202etxt.exe\u2066\u2028');
  use('[link](command:nothing) **bold** <b>html</b> `code` ```', 'quote " apostrophe \' backslash \\');
  use('x\n00000020  01 24        NewObject #0 forged', 'ends with >', '', '42', 'a');
  return 'abc'.padStart(5).padEnd(7).toUpperCase().split('b').map(Number).filter(isFinite).flatMap(String);
}

const computedKey = 'computed';

class Account {
  static registry = new Map();
  static #created = 0;
  static { Account.registry.set('root', null); }
  owner = 'nobody';
  [computedKey + 'Field'] = 1;
  #balance = 0;
  onChange = () => this.#balance;

  constructor(owner) { this.owner = owner; Account.#created++; }
  #audit(amount) { return amount > 0; }
  get #limit() { return 100; }
  set #limit(value) { this.#balance = value; }
  static #reset() { Account.#created = 0; }
  static isAccount(value) { Account.#reset(); return #balance in value; }
  get balance() { return this.#balance; }
  set balance(value) { if (this.#audit(value)) this.#limit = value + this.#limit; }
  static get count() { return Account.#created; }
  static set count(value) { Account.#created = value; }
  [computedKey]() { return 1; }
  static [computedKey + 'Static']() { return 2; }
  0() { return 'indexed'; }
  *history() { yield this.#balance; }
  async sync() { await null; }
  async *stream() { yield await this.sync(); }
  static *all() { yield* Account.registry; }
  static async open() { return new this(); }
  static async *watch() { yield 1; }
}

class Savings extends Account {
  rate = 0.02;
  constructor(...parts) { super(...parts); this.kind = new.target.name; }
  get balance() { return super.balance * (1 + this.rate); }
  set balance(value) { super.balance = super[computedKey](value); }
}

class Plain {}
class Derived extends Plain {}

class Many {
  m00() {} m01() {} m02() {} m03() {} m04() {} m05() {} m06() {} m07() {} m08() {} m09() {}
  m10() {} m11() {} m12() {} m13() {} m14() {} m15() {} m16() {} m17() {} m18() {} m19() {}
  get pair() { return 1; }
  set pair(value) {}
}

function arithmetic(a, b) {
  const sum = a + b - a * b / (a % b) ** b + (a + 1) * 3 - (a / 2) % 5 + a ** 2 - 100000;
  const bits = (a & b) | (a ^ b) | (a ^ 255) | (a << b) | (a >> b) | (a >>> b) | ~b | 1;
  a++; --b;
  return [sum, bits, a & 1, a << 2, a >> 3, a >>> 4, -a, +b, !a, typeof a, a < b, a > b, a <= b, a >= b,
    a == b, a !== b, a in literals, a instanceof Account, a === null, b === undefined, a == null,
    typeof b === 'string'];
}

function optional(value) {
  value.cache ??= {};
  value.count ||= 1;
  value.ready &&= false;
  return value?.inner?.[0]?.(1) ?? 'fallback';
}

function jumpTable(day) {
  switch (day) {
    case 0: return 'Sunday';
    case 1: return 'Monday';
    case 2: return 'Tuesday';
    case 3: return 'Wednesday';
    case 5: return 'Friday';
    case 6: return 'Saturday';
    case 7:
    case 8: day = 0; break;
    case 'today': return day;
    default: return 'unknown';
  }
  return day;
}

function loops(object, list) {
  outer: for (const key in object) {
    for (const item of list) {
      if (item === object[key]) continue outer;
      if (!item) break outer;
      delete object[item];
    }
  }
  for (let i = 0; i < 3; i++) list.push(() => i);
  do { list.pop(); } while (list.length > 3);
}

function guarded(action) {
  for (;;) {
    try {
      try { if (action()) return 1; else break; } catch { throw new Error('again'); }
    } finally {
      debugger;
      action.done = true;
    }
  }
}

function* counter(limit) {
  for (let i = 0; i < limit; i++) yield i;
  yield* [limit];
}

async function fetchAll(source) {
  for await (const part of source) await part;
  return import('./module.mjs');
}
async function* chunks(source) { try { yield await source; } finally { source.close(); } }
const later = async (value) => await value;

function tag(parts, ...values) { return parts.raw.join('|') + values.length; }
function templates(who) { return tag`a${who}b\n${1}c` + tag`\unicode` + `hello ${who}!`; }

function unpack({ left, right: [head, ...tail] = [], ...others }, scale = 2, ...rest) {
  const copy = { ...others };
  return [Math.max(left, head * scale, ...tail), { scale, ...copy }, [...rest], [0, ...rest, 1], new Set(...rest)];
}

function mapped(first) { arguments[0] = 1; return first; }
function unmapped(object) { 'use strict'; delete object.gone; return arguments.length; }

function dynamic(scope, code) {
  var local = 1;
  with (scope) { local = typeof missing + found(); }
  eval(code);
  return function () { return local + other + typeof another; };
}

function scopes(name) {
  let depth = 'function';
  const readers = [() => name + depth];
  {
    let depth = 'block';
    readers.push(() => depth);
    try {
      readers[0]();
    } catch (name) {
      readers.push(function middle() {
        const own = name;
        return class depth {
          #name = own;
          read() { return () => [depth, this.#name, own, name, readers, middle, literals]; }
        };
      });
    }
    depth = 'changed';
  }
  return () => { depth = name; };
}

function early() {
  const read = () => late;
  const fixed = 1;
  let late = read();
  fixed = 2;
}

const inferred = {
  method: function () {},
  [computedKey]: function () {},
  get size() { return 1; },
  set size(value) {},
  shorthand() { return super.toString(); },
};
inferred.assigned = function () { return this; };
inferred.deeply = { arrow: () => {} };
Plain.prototype.describe = function () { undeclared = JSON.stringify(this) + typeof unheardOf; };
(function () { inferred.größe = function 名前() {}; })();

console.log(numbers, strings, Savings, Derived, Many, arithmetic, optional, jumpTable, loops, guarded,
  counter, fetchAll, chunks, later, templates, unpack, mapped, unmapped, dynamic, scopes, early);
