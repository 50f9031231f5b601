import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inert, messageOf, parseOffset } from '../../src/text';

test('icons and links are broken, and no visible character changes', () => {
  for (const hostile of ['$(bug)', '\\$(bug)', '$$(sync~spin)$(x)', '[run](command:x) [y](https://example.com)']) {
    assert.doesNotMatch(inert(hostile), /\$\(|\]\(/);
    assert.equal(inert(hostile).replaceAll('\u2060', ''), hostile);
  }
  assert.equal(inert('f(a[0], $b)'), 'f(a[0], $b)');
  assert.doesNotMatch(messageOf(new Error('[a](command:b)')), /\]\(/);
});

test('an offset is hexadecimal', () => {
  assert.deepEqual(['20', '0x1F', ' 000001a4 ', 'ffffffff'].map(parseOffset), [32, 31, 420, 2 ** 32 - 1]);
  for (const bad of ['', '0x', '-1', '1g', '1.5', '100000000']) assert.equal(parseOffset(bad), undefined, bad);
});
