import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { GraphEdge, ToGraph } from '../src/picture';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Route {
  points: Point[];
  label?: Point;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  routes: Route[];
}

export const padding = 6;

/**
 * The library puts a point on every layer that an edge crosses, which for hundreds of jumps to one exit takes
 * minutes. So a large graph is laid out by each node's nearest edges, and the others are plain curves.
 */
function edgesToLayOut(edges: GraphEdge[]): Set<GraphEdge> {
  const [fewEdges, mostToOneNode] = [150, 2];
  if (edges.length <= fewEdges) return new Set(edges);
  const arrivals = new Map<number, number>();
  const forward = edges.filter(({ kind }) => kind !== 'back');
  const nearestFirst = forward.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  return new Set(nearestFirst.filter(({ to }) => (arrivals.set(to, (arrivals.get(to) ?? 0) + 1).get(to) ?? 0) <= mostToOneNode));
}

function curve(from: Box, to: Box): Route {
  const side = ({ x, y, width, height }: Box, out: number) => ({ x: x + width + out, y: y + height / 2 });
  const bulge = 40 + Math.sqrt(Math.abs(to.y - from.y));
  return { points: [side(from, 0), side(from, bulge), side(to, bulge), side(to, 0)] };
}

export function layOut({ nodes, edges }: ToGraph, letter: { width: number; height: number }): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 24, ranksep: 36, edgesep: 12, marginx: 16, marginy: 16, ranker: 'tight-tree' });
  nodes.forEach(({ title, lines }, number) => {
    const rows = [title, ...(lines ?? [])];
    const width = Math.max(...rows.map((row) => row.length)) * letter.width + 2 * padding;
    graph.setNode(String(number), { width, height: rows.length * letter.height + padding });
  });
  const chosen = edgesToLayOut(edges);
  edges.forEach((edge, number) => {
    const size = edge.label ? { width: edge.label.length * letter.width, height: letter.height } : {};
    if (chosen.has(edge)) graph.setEdge(String(edge.from), String(edge.to), size, String(number));
  });
  layout(graph);

  const boxOf = (number: number): Box => {
    const { x = 0, y = 0, width, height } = graph.node(String(number));
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const routes = edges.map((edge, number): Route => {
    if (!chosen.has(edge)) return curve(boxOf(edge.from), boxOf(edge.to));
    const { points = [], x, y } = graph.edge(String(edge.from), String(edge.to), String(number));
    return { points, label: x === undefined || y === undefined ? undefined : { x, y } };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: nodes.map((_, number) => boxOf(number)), routes };
}
