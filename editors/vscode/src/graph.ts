// The panel that draws a graph. The drawing itself is in webview/.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { ActiveApp } from './app';
import { lineMover } from './lines';
import { cursor, reveal } from './navigation';
import type { FromGraph, Picture, ToGraph } from './picture';
import type { Row } from './rows';
import type { Server } from './server';
import { inert } from './text';

/** Makes a picture anew, since a note or a rebuild moves the places that it leads to. */
export type Painter = () => Promise<Picture>;

function htmlOf(webview: vscode.Webview, folder: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'">
<link rel="stylesheet" nonce="${nonce}" href="${address('graph.css')}">
</head>
<body><script nonce="${nonce}" src="${address('graph.js')}"></script></body>
</html>`;
}

const looksAlike = (a: Picture, b: Picture) => JSON.stringify([a.nodes, a.edges]) === JSON.stringify([b.nodes, b.edges]);

/** One panel, which each new graph takes over. */
export class GraphPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { picture: Picture; paint: Painter; column: vscode.ViewColumn | undefined } | undefined;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly report: (error: unknown) => void,
  ) {}

  async show(paint: Painter): Promise<void> {
    const column = vscode.window.activeTextEditor?.viewColumn ?? vscode.ViewColumn.One;
    this.shown = { picture: await paint(), paint, column };
    this.panel ??= this.create();
    this.panel.reveal(undefined, true);
    this.send();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const folder = vscode.Uri.joinPath(this.extension, 'out');
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [folder], retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel('jscls.graph', 'Graph', { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }, options);
    panel.webview.html = htmlOf(panel.webview, folder);
    panel.webview.onDidReceiveMessage((message: FromGraph) => (message === 'ready' ? this.send() : this.follow(message).catch(this.report)));
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }

  private send(): void {
    if (!this.panel || !this.shown) return;
    const { title, omitted, nodes, edges, current } = this.shown.picture;
    this.panel.title = inert(title);
    void this.panel.webview.postMessage({ title, omitted, nodes, edges, current } satisfies ToGraph);
  }

  private async follow({ node, row }: Exclude<FromGraph, 'ready'>): Promise<void> {
    const { shown } = this;
    if (!shown) return;
    const [before, now] = [shown.picture, await shown.paint()];
    shown.picture = now;
    if (!looksAlike(before, now)) {
      vscode.window.setStatusBarMessage('The code has changed, and the graph is drawn anew.', 5000);
      return this.send();
    }
    const location = now.locations[node]?.[row] ?? now.locations[node]?.[0];
    if (location) await reveal(location, shown.column);
  }
}

export function graphCommands(server: Server, app: ActiveApp, panel: GraphPanel) {
  const atCursor = (command: 'flowGraph' | 'callGraph') => async () => {
    const [page, { line, character }] = cursor();
    const text = vscode.window.activeTextEditor?.document.getText() ?? '';
    const paint = async () => server.call(command, page, { line: lineMover(text, await server.read(page))(line), character });
    await panel.show(paint);
  };
  return {
    showFlowGraph: atCursor('flowGraph'),
    showCallGraph: atCursor('callGraph'),

    async showTraceGraph(flow?: Row) {
      const root = app.require();
      app.stay();
      await panel.show(() => server.withProgress('Tracing', (call) => call('traceGraph', root, flow?.source ?? '')));
    },
  };
}
