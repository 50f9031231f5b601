import * as vscode from 'vscode';
import type { ActivePage, Shown } from './active';
import { isDecoded } from './protocol';
import { functionRows, inFolders, type Row, sizeRows, stringRows, summaryRows } from './rows';
import type { Server } from './server';
import { inert, messageOf } from './text';

/** One list of the side view. VS Code asks for its rows only while it is visible. */
class RowProvider implements vscode.TreeDataProvider<Row> {
  readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly roots: () => Promise<Row[]>) {}

  async getChildren(row?: Row): Promise<Row[]> {
    const rows = row ? row.children : await this.roots().catch((error: unknown) => [{ label: messageOf(error), icon: 'error' }]);
    return inFolders(rows ?? []);
  }

  getTreeItem({ label, description, icon, location, children, expanded }: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const folded = expanded ? Expanded : Collapsed;
    return {
      label: inert(label),
      description: description && inert(description),
      // A string, since a MarkdownString would let a cache write links.
      tooltip: inert(description ? `${label}\n${description}` : label),
      iconPath: icon && new vscode.ThemeIcon(icon),
      collapsibleState: children?.length ? folded : None,
      command: location && { command: 'jscls.reveal', title: 'Go to', arguments: [location] },
    };
  }
}

export function createSideView(server: Server, active: ActivePage): vscode.Disposable {
  const list = (id: string, load: (shown: Shown) => Promise<Row[]>) => {
    const provider = new RowProvider(async () => {
      const { shown } = active;
      return shown && (id === 'summary' || isDecoded(shown.info)) ? load(shown) : [];
    });
    const listener = active.onDidChange(({ newContent }) => newContent && provider.changed.fire(undefined));
    return vscode.Disposable.from(listener, vscode.window.registerTreeDataProvider(`jscls.${id}`, provider));
  };
  return vscode.Disposable.from(
    list('summary', async ({ page, info }) => summaryRows(info, await server.call('view', page, 'stream'))),
    list('functions', async ({ page }) => functionRows(await server.call('functions', page))),
    list('strings', async ({ page }) => stringRows(await server.call('strings', page))),
    list('bytes', async ({ page }) => sizeRows(await server.call('sizes', page))),
  );
}
