// Draws a graph in its panel. Every string comes from a cache, and is only ever set as text.
import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity } from 'd3-zoom';
import type { FromGraph, GraphEdge, GraphNode, ToGraph } from '../src/picture';
import { type Layout, layOut, padding, type Route } from './layout';

const editor = acquireVsCodeApi();
const send = (message: FromGraph) => editor.postMessage(message);

const edgeWords: Record<GraphEdge['kind'], string> = {
  always: '',
  taken: 'jump taken',
  notTaken: 'not taken',
  back: 'loop',
  exception: 'exception',
  resume: 'after await or yield',
  possible: 'possible',
};

const bar = select('body').append('header');
const heading = bar.append('strong');
const legend = bar.append('span').attr('class', 'legend');
const omitted = select('body').append('p').attr('role', 'status');
const svg = select('body').append('svg');
for (const kind of Object.keys(edgeWords)) {
  const size = { viewBox: '0 0 10 10', refX: 9, refY: 5, markerWidth: 9, markerHeight: 9, markerUnits: 'userSpaceOnUse', orient: 'auto' };
  const marker = svg.append('marker').attr('id', kind).attr('class', kind);
  for (const [name, value] of Object.entries(size)) marker.attr(name, value);
  marker.append('path').attr('d', 'M0,0L10,5L0,10z');
}
const scene = svg.append('g');

const smallestLegible = 0.3;
const zooming = zoom<SVGSVGElement, unknown>()
  .scaleExtent([0.002, 4])
  .clickDistance(4)
  .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
    scene.attr('transform', transform.toString()).classed('far', transform.k < smallestLegible);
  });
svg.call(zooming).on('dblclick.zoom', null);

let drawn: Layout = { width: 0, height: 0, boxes: [], routes: [] };

function scaleToFit(): number {
  const { width = 0, height = 0 } = svg.node()?.getBoundingClientRect() ?? {};
  return Math.min(width / drawn.width, height / drawn.height, 1);
}

function look(x: number, y: number, scale: number): void {
  zooming.transform(svg, zoomIdentity.scale(scale));
  zooming.translateTo(svg, x, y);
}

const fit = () => look(drawn.width / 2, drawn.height / 2, scaleToFit());

for (const [label, name, act] of [
  ['−', 'Zoom out', () => zooming.scaleBy(svg, 2 / 3)],
  ['+', 'Zoom in', () => zooming.scaleBy(svg, 3 / 2)],
  ['Fit', 'Show the whole graph', fit],
] as const) {
  bar.append('button').text(label).attr('title', name).attr('aria-label', name).on('click', act);
}

function measureLetter() {
  const sample = scene.append('text').text('M'.repeat(100));
  const { width = 0, height = 0 } = sample.node()?.getBBox() ?? {};
  sample.remove();
  return { width: width / 100, height: Math.ceil(height * 1.15) };
}

/** Rounds each corner between the middles of its sides. */
function pathOf({ points }: Route): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return steps.join('');
}

function drawEdge({ kind, label }: GraphEdge, route: Route): void {
  const edge = scene.append('g').attr('class', `edge ${kind}`);
  edge.append('path').attr('d', pathOf(route)).attr('marker-end', `url(#${kind})`);
  if (route.label) edge.append('text').attr('x', route.label.x).attr('y', route.label.y).text(label);
}

function choose(node: number, row: number): void {
  scene.selectAll('.node').classed('current', (_, number) => number === node);
  send({ node, row });
}

function drawNode({ title, lines, kind }: GraphNode, number: number, rowHeight: number): void {
  const { x = 0, y = 0, width = 0, height = 0 } = drawn.boxes[number] ?? {};
  const node = scene.append('g').attr('class', `node ${kind}`).attr('transform', `translate(${x},${y})`);
  node.attr('tabindex', 0).attr('role', 'link').attr('aria-label', title);
  node.on('keydown', ({ key }: KeyboardEvent) => key === 'Enter' && choose(number, 0));
  node.on('keyup', ({ key }: KeyboardEvent) => key === 'Tab' && zooming.translateTo(svg, x + width / 2, y + height / 2));
  node.append('rect').attr('class', 'frame').attr('width', width).attr('height', height).attr('rx', 3).on('click', () => choose(number, 0));
  [title, ...(lines ?? [])].forEach((line, row) => {
    const text = node.append('text').attr('x', padding).attr('y', padding / 2 + (row + 0.5) * rowHeight).classed('title', row === 0);
    const [, code = '', comment = ''] = /^(.*?)( ; .*)?$/.exec(line) ?? [];
    text.on('click', () => choose(number, row)).append('tspan').text(code);
    if (comment) text.append('tspan').attr('class', 'comment').text(comment);
  });
}

function draw(graph: ToGraph): void {
  heading.text(graph.title);
  omitted.text(graph.omitted);
  const kinds = [...new Set(graph.edges.map(({ kind }) => kind))].filter((kind) => edgeWords[kind]);
  legend.selectAll('span').data(kinds).join('span').attr('class', (kind) => kind).text((kind) => edgeWords[kind]);
  scene.classed('far', false).selectChildren().remove();
  if (graph.nodes.length === 0) return;

  const letter = measureLetter();
  drawn = layOut(graph, letter);
  graph.edges.forEach((edge, number) => drawEdge(edge, drawn.routes[number] ?? { points: [] }));
  graph.nodes.forEach((node, number) => drawNode(node, number, letter.height));
  scene.selectAll('.node').classed('current', (_, number) => number === graph.current);

  const [first, comfortable] = [drawn.boxes[Math.max(graph.current, 0)], 0.6];
  if (!first || scaleToFit() >= comfortable) fit();
  else look(first.x + first.width / 2, first.y + first.height / 2, 0.9);
}

window.addEventListener('message', ({ data }: MessageEvent<ToGraph>) => {
  try {
    draw(data);
  } catch (error) {
    omitted.text(`The graph could not be laid out: ${String(error)}`);
  }
});
send('ready');
