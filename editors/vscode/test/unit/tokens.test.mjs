import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tokensFit } from '../../src/tokens';

test('tokens fit only if each ends within its line', () => {
  const fit = (...tokens) => tokensFit(tokens.flatMap((token) => [...token, 0, 0]), (line) => [5, 0, 3][line] ?? 0);
  assert.ok(fit([0, 0, 2], [0, 3, 2], [2, 1, 2]));
  assert.ok(!fit([0, 0, 2], [0, 3, 3]));
  assert.ok(!fit([1, 0, 1]));
  assert.ok(!fit([0, 0, 2], [3, 0, 1]));
});
