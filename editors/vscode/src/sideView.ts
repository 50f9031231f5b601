import * as vscode from 'vscode';
import type { ActivePage } from './active';
import type { ActiveApp } from './app';
import { cacheRows, moduleRows, overviewRows, traceRows } from './appRows';
import { reveal } from './navigation';
import type { Opener } from './opener';
import { isDecoded } from './protocol';
import { functionRows, inFolders, noteRows, type Row, sameRowIn, sizeRows, stringRows, summaryRows } from './rows';
import type { Call, Server } from './server';
import { inert, messageOf } from './text';

/** One list of the side view. VS Code asks for its rows only while it is visible. */
class RowProvider implements vscode.TreeDataProvider<Row> {
  readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private listed: Row[] = [];

  constructor(private readonly list: () => Promise<Row[]>) {}

  private readonly roots = async () => (this.listed = await this.list());

  /** Lists the rows again, and finds one of them anew. */
  private async renew(row: Row): Promise<Row | undefined> {
    const found = sameRowIn(await this.list(), this.listed, row);
    this.changed.fire(undefined);
    return found;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    const load = row ? row.load : this.roots;
    const rows = load ? await load().catch((error: unknown) => [{ label: messageOf(error), icon: 'error' }]) : row?.children;
    return inFolders(rows ?? []);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { label, description, icon, location, children, load, expanded, kind } = row;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const folded = expanded ? Expanded : Collapsed;
    const isOfApp = kind === 'cache' || kind === 'fact' || kind === 'handler';
    row.renew = () => this.renew(row);
    const click = isOfApp ? { command: 'jscls.revealInApp', arguments: [row] } : { command: 'jscls.reveal', arguments: [location] };
    return {
      label: inert(label),
      description: description && inert(description),
      // A string, since a MarkdownString would let a cache write links.
      tooltip: inert(description ? `${label}\n${description}` : label),
      iconPath: icon && new vscode.ThemeIcon(icon),
      collapsibleState: load || children?.length ? folded : None,
      contextValue: kind,
      command: location && { ...click, title: 'Go to' },
    };
  }
}

function createList(id: string, roots: () => Promise<Row[]>, onStale: vscode.Event<unknown>, describe?: () => string): vscode.Disposable {
  const provider = new RowProvider(roots);
  const view = vscode.window.createTreeView(`jscls.${id}`, { treeDataProvider: provider });
  const listener = onStale(() => {
    view.description = describe && inert(describe());
    provider.changed.fire(undefined);
  });
  return vscode.Disposable.from(listener, view);
}

export function createSideView(server: Server, active: ActivePage, app: ActiveApp): vscode.Disposable {
  const onNewContent: vscode.Event<void> = (listener) => active.onDidChange(({ newContent }) => void (newContent && listener()));
  const ofCache = (id: string, load: (page: vscode.Uri) => Promise<Row[]>) =>
    createList(id, async () => (active.shown && isDecoded(active.shown.info) ? load(active.shown.page) : []), onNewContent);

  const ofApp = (id: string, load: (call: Call, root: vscode.Uri) => Promise<Row[]>) => {
    const rowsOf = (root: vscode.Uri) =>
      app.reading((token) => load(server.caller(token), root)).then((rows) => rows ?? [{ label: 'Stopped. Refresh App reads it again.', icon: 'debug-stop' }]);
    return createList(id, async () => (app.root ? rowsOf(app.root) : []), app.onDidChange, () => app.name);
  };

  return vscode.Disposable.from(
    ofApp('app', async (call, root) => cacheRows(await call('tree', root))),
    ofApp('overview', async (call, root) => overviewRows(await call('overview', root))),
    ofApp('flows', async (call, root) => traceRows(await call('trace', root))),
    createList('summary', () => Promise.resolve(active.shown ? summaryRows(active.shown.info) : []), onNewContent),
    ofCache('modules', async (page) => moduleRows(await server.call('modules', page))),
    ofCache('functions', async (page) => functionRows(await server.call('functions', page))),
    ofCache('notes', async (page) => noteRows(await server.call('notes', page))),
    ofCache('strings', (page) => stringRows((start, count) => server.call('strings', page, { start, count }))),
    ofCache('bytes', async (page) => sizeRows(await server.call('sizes', page))),
  );
}

export function appCommands(server: Server, app: ActiveApp, opener: Opener) {
  async function revealInApp({ location, kind, edition, renew }: Row): Promise<void> {
    if (!location) return;
    app.stay();
    const page = vscode.Uri.parse(location.uri);
    if (kind === 'cache') return opener.open(page);
    const holds = edition === undefined || edition === (await server.call('info', page)).edition;
    const now = holds ? location : (await renew?.())?.location;
    if (!now) throw new Error('The app has changed, and the list is read anew.');
    await reveal(now);
  }

  return {
    surveyApp: (clicked?: vscode.Uri) => app.survey(clicked),
    refreshApp: () => Promise.resolve(app.refresh()),
    stopReading: () => Promise.resolve(app.stopReading()),
    async traceApp(clicked?: vscode.Uri) {
      await app.survey(clicked ?? app.require(), 'flows');
    },
    revealInApp,
    async showHandlerGraph(row: Row) {
      await revealInApp(row);
      await vscode.commands.executeCommand('jscls.showCallGraph');
    },
  };
}
