import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lineMover } from '../../src/lines';

test('a line that many are like stays in its function', () => {
  const functions = (...names) => names.map((name) => `function ${name}() {\n  return 1;\n}`).join('\n');
  assert.equal(lineMover(functions('a', 'b'), functions('a', 'added', 'b'))(4), 7);
});

test('a line stays under a new comment, and when it is renamed', () => {
  assert.equal(lineMover('a\nsame\nb\nsame', 'a\n// new\nsame\nb\nsame')(1), 2);
  assert.equal(lineMover('a\nold\nb', 'new\na\nrenamed\nb')(1), 2);
});

test('the numbers that a rebuild changes do not count', () => {
  assert.equal(lineMover('function f()  #3, source 1–9\n  Return', 'function g()  #3, source 1–9\n  Return\nfunction f()  #8, source 11–19\n  Return')(1), 3);
});
