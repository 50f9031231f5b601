// As much of the language as Node 8 can parse. Sloppy on purpose, for `with`.

var literals = {
  smis: [1, -2, 300, 70000, 1073741823, -1073741824],
  doubles: [1.5, , -0, 2147483648, 1e300],
  holes: [, 'first', , null, true, false, undefined],
  nested: { point: { x: 1, y: 2.5 }, rows: [[1, 2], ['left', 'right'], []], empty: {} },
  7: 'seven',
  bare: { __proto__: null, key: 'value' },
  pattern: /^(\w+)@[a-z]+$/gi,
  'two words': 4294967296,
};

var strings = [
  'Café',
  'Привет, 世界',
  'rocket 🚀',
  'lone \ud800 high',
  'lone \udc00 low',
  'nul \0 inside',
  'line one\nline two\r\n\ttabbed',
  '\x1b[31mred\x1b[0m',
  'safe\u202etxt.exe',
  '[link](command:nothing) **bold** <b>html</b> `code`',
  'quote " apostrophe \' backslash \\',
];

function loadStrings(use) {
  use('Café', 'Привет, 世界', 'rocket 🚀', 'lone \ud800 high', 'nul \0 inside');
  use('line one\nline two\r\n\ttabbed', '\x1b[31mred\x1b[0m', 'safe\u202etxt.exe');
  use('[link](command:nothing) **bold** <b>html</b> `code`', 'ends with >', '');
  return 'abc'.padStart(5).padEnd(7).toUpperCase().split('b').map(Number).filter(isFinite);
}

class Shape {
  constructor(name) { this.name = name; }
  get area() { return 0; }
  set area(value) { throw new TypeError('read-only: ' + value); }
  static create(...parts) { return new this(...parts); }
  [Symbol.iterator]() { return [this.name][Symbol.iterator](); }
  *corners() { yield 0; }
  async load() { return new.target; }
}

class Circle extends Shape {
  constructor(radius = 1) { super('circle'); this.radius = radius; }
  get area() { return super.area + Math.PI * this.radius ** 2; }
}

class Blob extends Shape {}

function arithmetic(a, b) {
  var sum = a + b - a * b / (a % b) + (a + 1) * 3 - 100000;
  var bits = (a & b) | (a ^ 255) | (a << 2) | (a >> b) | (a >>> 1) | ~b;
  a++; --b;
  return [sum, bits, -a, +b, !a, typeof a, a < b, a >= b, a == b, a !== b, a in literals,
    a instanceof Shape, a === null, b === undefined, a == null, typeof b === 'string', 0.1];
}

function choose(key) {
  switch (key) {
    case 0: return 'zero';
    case 1: return 'one';
    case 'two': key = 2; break;
    default: key = key && key.next || -1;
  }
  return key ? key : void 0;
}

function loops(object, list) {
  outer: for (var key in object) {
    for (const item of list) {
      if (item === key) continue outer;
      if (!item) break outer;
      delete object[item];
    }
  }
  do { list.pop(); } while (list.length > 3);
}

function guarded(action) {
  try {
    try { return action(); } catch (inner) { throw new Error(inner); }
  } finally {
    debugger;
    action.done = true;
  }
}

function* counter(limit) {
  for (let i = 0; i < limit; i++) yield i;
  yield* [limit];
}

async function fetchAll(first, second) { return await first + await second; }
const later = async (value) => await value;

function tag(parts, ...values) { return parts.raw.join('|') + values.length; }
function templates(who) { return tag`a${who}b\n${1}c` + `hello ${who}!`; }

function unpack({ left, right: [head, ...tail] = [] }, scale = 2) {
  return Math.max(left, head * scale, ...tail);
}

function mapped(first) { arguments[0] = 1; return first; }
function unmapped() { 'use strict'; return arguments.length; }

function dynamic(scope, code) {
  var local = 1;
  with (scope) { local = typeof missing + found; }
  eval(code);
  return function () { return local + other; };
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
        return () => { depth = own + name + readers.length; return middle; };
      });
    }
  }
  return readers;
}

var inferred = { method: function () {}, ['computed' + 1]: function () {}, get size() { return 1; } };
inferred.assigned = function () { return this; };
Shape.prototype.describe = function () { undeclared = JSON.stringify(this); };

console.log(strings, loadStrings, Circle, Blob, arithmetic, choose, loops, guarded, counter, fetchAll,
  later, templates, unpack, mapped, unmapped, dynamic, scopes);
