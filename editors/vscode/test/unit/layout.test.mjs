import assert from 'node:assert/strict';
import { test } from 'node:test';
import { layOut } from '../../webview/layout';

test('500 blocks, half of which jump to one exit, are laid out apart and with every edge', () => {
  const nodes = Array.from({ length: 501 }, (_, number) => ({ title: `L${number}`, lines: ['Ldar a0', 'Return'], kind: 'plain' }));
  const edge = (from, to) => ({ from, to, kind: 'always', label: '' });
  const edges = Array.from({ length: 250 }, (_, arm) => [edge(2 * arm, 2 * arm + 1), edge(2 * arm, 2 * arm + 2), edge(2 * arm + 1, 500)]).flat();
  const { boxes, routes } = layOut({ nodes, edges }, { width: 7, height: 16 });
  const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < a.width && Math.abs(a.y - b.y) < a.height;
  assert.ok(!boxes.some((a) => boxes.some((b) => overlap(a, b))));
  const touches = ({ x, y }, box) => x >= box.x - 1 && x <= box.x + box.width + 1 && y >= box.y - 1 && y <= box.y + box.height + 1;
  edges.forEach(({ from, to }, number) => assert.ok(touches(routes[number].points[0], boxes[from]) && touches(routes[number].points.at(-1), boxes[to])));
});
