import * as vscode from 'vscode';
import type { Copies } from './committed';
import { compareJavaScript } from './compare';
import { isDecoded } from './protocol';
import type { Server } from './server';
import { defaultView } from './settings';
import { allTabs, pagesIn } from './tabs';
import { messageOf } from './text';
import { isCacheFile, isPage } from './uris';

/** The first opens caches at a double click, and the second is offered for installers and archives. */
export const viewTypes = ['jscls.cache', 'jscls.container'];

/** The file that a tab shows as bytes: in our stand-in editor, or behind the binary-file warning. */
function rawFileOf({ input }: vscode.Tab): vscode.Uri | undefined {
  const standIn = input instanceof vscode.TabInputCustom && viewTypes.includes(input.viewType);
  return standIn || input instanceof vscode.TabInputText ? input.uri : undefined;
}

/** A commit is older than Git's index, and that than the file on disk. */
function recency({ scheme, query }: vscode.Uri): number {
  return scheme === 'file' ? 2 : Number(query.includes('"ref":""'));
}

/**
 * Opens files as listings. Only a custom editor can claim a binary file, and only a text editor has hovers and
 * jumps, so the custom editor opens the listing and closes itself.
 */
export class Opener implements vscode.CustomReadonlyEditorProvider {
  /** The sides of a diff editor that wait for their other side, by their path. */
  private readonly lonely = new Map<string, (other: vscode.Uri) => void>();

  constructor(
    private readonly server: Server,
    private readonly copies: Copies,
  ) {}

  async open(file: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
    if (file.scheme !== 'file' && !isPage(file)) throw new Error('Only a file on disk can be opened as a code cache.');
    // An index or an error has one view only.
    const view = defaultView() === 'stream' || isDecoded(await this.server.call('info', file)) ? defaultView() : 'stream';
    const { uri } = await this.server.call('view', file, view);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { viewColumn, preview: false });
    if (file.scheme !== 'file') return;
    const raw = allTabs().filter((tab) => !tab.isDirty && rawFileOf(tab)?.toString() === file.toString());
    await vscode.window.tabGroups.close(raw, true);
  }

  /** A cache that was opened before the extension had registered shows the binary-file warning. */
  async rescueEarlyTabs(): Promise<void> {
    for (const { input, group } of allTabs()) {
      if (input instanceof vscode.TabInputText && isCacheFile(input.uri)) await this.open(input.uri, group.viewColumn);
    }
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    let closed = false;
    panel.onDidDispose(() => (closed = true));
    // Not awaited: VS Code reports an error for an editor that closes while it is being resolved.
    this.standInFor(uri, panel).catch((error: unknown) => {
      if (closed) return;
      const text = messageOf(error).replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
      panel.webview.html = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
    });
  }

  private async standInFor(uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
    const waiting = this.lonely.get(uri.path);
    if (waiting) return waiting(uri);
    // Source Control opens a diff editor with a stand-in on each side, and nothing tells a side that it is one.
    const hasOwnTab = () => allTabs().some((tab) => rawFileOf(tab)?.toString() === uri.toString());
    const other = hasOwnTab() ? undefined : await this.otherSide(uri);
    const { viewColumn } = panel;
    if (!other && uri.scheme === 'file') return this.open(uri, viewColumn);
    const standIn = (viewColumn ? vscode.window.tabGroups.all[viewColumn - 1] : undefined)?.activeTab ?? vscode.window.tabGroups.activeTabGroup.activeTab;
    if (other) {
      const [older, newer] = [uri, other].sort((a, b) => recency(a) - recency(b)) as [vscode.Uri, vscode.Uri];
      await compareJavaScript(this.server, [await this.copies.onDisk(older), await this.copies.onDisk(newer)]);
    } else {
      await this.open(await this.copies.onDisk(uri), viewColumn);
    }
    if (standIn && allTabs().includes(standIn) && pagesIn(standIn).length === 0) await vscode.window.tabGroups.close(standIn, true);
  }

  private async otherSide({ path }: vscode.Uri): Promise<vscode.Uri | undefined> {
    const patience = 2000;
    const other = await new Promise<vscode.Uri | undefined>((resolve) => {
      this.lonely.set(path, resolve);
      setTimeout(() => resolve(undefined), patience);
    });
    this.lonely.delete(path);
    return other;
  }
}
