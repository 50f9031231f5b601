import * as vscode from 'vscode';
import { isDecoded } from './protocol';
import type { Server } from './server';
import { defaultView } from './settings';
import { allTabs } from './tabs';
import { messageOf } from './text';
import { isCacheFile, isPage } from './uris';

export const viewType = 'jscls.cache';

/** The file that a tab shows as bytes: in our stand-in editor, or behind the binary-file warning. */
function rawFileOf({ input }: vscode.Tab): vscode.Uri | undefined {
  const standIn = input instanceof vscode.TabInputCustom && input.viewType === viewType;
  return standIn || input instanceof vscode.TabInputText ? input.uri : undefined;
}

/**
 * Opens files as listings. Only a custom editor can claim a binary file, and only a text editor has hovers and
 * jumps, so the custom editor opens the listing and closes itself.
 */
export class Opener implements vscode.CustomReadonlyEditorProvider {
  constructor(private readonly server: Server) {}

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
    this.open(uri, panel.viewColumn).catch((error: unknown) => {
      if (closed) return;
      const text = messageOf(error).replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
      panel.webview.html = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}</p>`;
    });
  }
}
