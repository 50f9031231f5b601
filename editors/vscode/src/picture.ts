// A graph as the server gives it, and the messages between its panel and the drawing.
import type { Location } from 'vscode-languageclient';

export interface GraphNode {
  title: string;
  lines: string[] | null;
  kind: 'plain' | 'entry' | 'loop' | 'handler' | 'exit' | 'sink';
}

export interface GraphEdge {
  from: number;
  to: number;
  kind: 'always' | 'taken' | 'notTaken' | 'back' | 'exception' | 'resume' | 'possible';
  label: string;
}

export interface ToGraph {
  title: string;
  omitted: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** The node to begin at, or -1. */
  current: number;
}

export interface Picture extends ToGraph {
  /** For each node, the place of its title, and then those of any lines that have their own. */
  locations: (Location | null)[][];
}

/** The drawing says when it can take a graph, and which row of a node was chosen. */
export type FromGraph = 'ready' | { node: number; row: number };
