// Globals for the programs that runner.js runs, beside `log`. Each use of one leaves a trace.
/* global log */
'use strict';

{
  let [turns, seed] = [0, 1];
  const pick = (choices) => choices[((seed = (seed * 48271) % 2147483647) >> 4) % choices.length];

  // True a few times in a row, and in the end never, so that every loop ends.
  globalThis.more = () => log('more', ++turns < 60 && turns % 3 !== 0);
  globalThis.any = () => log('any', pick([0, 1, 1, 2, 3, 7, '', 'a', null, undefined, true, false]));
  globalThis.mayThrow = () => {
    if (pick([true, false, false])) throw log('thrown', seed % 10);
  };
  globalThis.boxed = (value) => ({ [Symbol.toPrimitive]: (hint) => (log('convert', hint), value?.[Symbol.toPrimitive] ? 1 : value) });
  globalThis.resource = (value) => ({ [Symbol.dispose]: () => log('dispose', value) });
  globalThis.each = (...values) => ({
    [Symbol.iterator]() {
      return log('iterate', this);
    },
    next: () => log('next', { done: values.length === 0, value: values.shift() }),
    return: () => log('return', {}),
  });
  globalThis.drain = async (iterator) => {
    try {
      for (let steps = 0; steps < 6; steps++) {
        const step = iterator[pick(['next', 'next', 'next', 'next', 'next', 'next', 'return', 'throw'])](steps);
        if (log('step', step.then ? await step : step).done) return;
      }
    } catch (error) {
      log('drained', error);
    }
  };
  globalThis.settle = (promise) => void promise.then((value) => log('resolved', value), (error) => log('rejected', error));

  globalThis.later = (callback) => globalThis.settle(Promise.resolve().then(callback));
  globalThis.frozen = Object.freeze({ a: 1 });

  function method(...values) {
    return log('call', this, ...values);
  }
  const traced = (trap) => (target, key, ...rest) => (log(trap, key), Reflect[trap](target, key, ...rest.slice(0, trap === 'set' ? 1 : 0)));
  globalThis.spy = new Proxy({ a: 1, b: null, c: { a: 2, method }, method, toString: () => 'spy' }, {
    get: traced('get'),
    set: traced('set'),
    has: traced('has'),
    deleteProperty: traced('deleteProperty'),
  });

  const argumentLists = () => [
    [], [0, 1], [7, 3], [1, 2], ['two', 'local = 2'], [method, method], [globalThis.mayThrow], [globalThis.spy, [0, 'a', 'b', 1, 2]],
    [{ left: 1, right: [2, 3], found: method }, '', 5], [[Promise.resolve(1), 2], 2],
  ];

  // Calls a function with many arguments; a class is constructed, and each of its members used.
  globalThis.exercise = (value, receiver, depth = 0) => {
    if (typeof value !== 'function' || depth > 1) return;
    const isClass = Object.getOwnPropertyDescriptor(value, 'prototype')?.writable === false;
    for (const values of argumentLists().slice(0, depth ? 3 : undefined)) {
      try {
        const result = log(value.name, isClass ? new value(...values) : Reflect.apply(value, receiver, values));
        if (result instanceof Promise) globalThis.settle(result);
        else if (typeof result?.throw === 'function') globalThis.drain(result);
        else for (const part of [result].flat()) globalThis.exercise(part, undefined, depth + 1);
        for (const [holder, self] of isClass ? [[value, value], [value.prototype, result]] : []) {
          for (const key of Reflect.ownKeys(holder)) {
            for (const member of Object.values(Object.getOwnPropertyDescriptor(holder, key))) globalThis.exercise(member, self, depth + 1);
          }
        }
      } catch (error) {
        log('throws', error);
      }
    }
  };

  Date.now = () => 0;
  // These two quote the source.
  Function.prototype.toString = () => 'function';
  Error.prototype.toString = function () {
    return this.name;
  };
}
