// Globals for the programs that worker.js runs, beside `log`. Each use of one leaves a trace.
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

  // These two quote the source.
  Function.prototype.toString = () => 'function';
  Error.prototype.toString = function () {
    return this.name;
  };
}
