// Keeps tabs true to their files: through a rename in the explorer, Save As and closing.
import * as vscode from 'vscode';
import type { Choices } from './choices';
import { placeIn, returnTo } from './places';
import type { Server } from './server';
import { allTabs, openPages, pagesIn } from './tabs';
import { afterRenaming, fileOf, isCacheFile, isPage, type Renaming } from './uris';

/** Tells the server of each page whose last tab closes. */
export function releaseClosedPages(server: Server, report: (error: unknown) => void): vscode.Disposable {
  let open = new Set(openPages().map(String));
  const released = new Set<string>();
  return vscode.window.tabGroups.onDidChangeTabs(() => {
    const before = open;
    open = new Set(openPages().map(String));
    for (const page of before) {
      if (open.has(page)) continue;
      released.add(page);
      server.close(vscode.Uri.parse(page)).catch(report);
    }
    // VS Code may still hold the old text, which nobody has watched since.
    for (const page of open) if (released.delete(page)) server.refresh(vscode.Uri.parse(page));
  });
}

/** A tab cannot be given another document, so a new one opens next to it, at the same place, and the old one closes. */
async function replaceTab(old: vscode.Uri, page: vscode.Uri, viewColumn: vscode.ViewColumn, preview: boolean): Promise<void> {
  const options = { viewColumn, preserveFocus: true, preview };
  const place = placeIn(await vscode.window.showTextDocument(old, options));
  returnTo(await vscode.window.showTextDocument(page, options), place);
  const stale = allTabs().filter((tab) => tab.group.viewColumn === viewColumn && tab.input instanceof vscode.TabInputText && String(pagesIn(tab)) === String(old));
  await vscode.window.tabGroups.close(stale, true);
}

export async function followRenamings(server: Server, choices: Choices, renamings: readonly Renaming[]): Promise<void> {
  await choices.follow(renamings);
  // The server takes the notes along, also those of a cache that has no tab.
  for (const { oldUri, newUri } of renamings) if (isCacheFile(oldUri)) await server.call('moved', oldUri, newUri.toString());
  for (const { viewColumn, tabs, activeTab } of vscode.window.tabGroups.all) {
    const front = activeTab?.input;
    const frontMoves = pagesIn(activeTab).some((page) => afterRenaming(page, renamings));
    let replaced = false;
    // The tab in front goes last, and so stays in front.
    for (const { input, isPreview } of [...tabs].sort((a, b) => Number(a.isActive) - Number(b.isActive))) {
      if (!(input instanceof vscode.TabInputText && isPage(input.uri))) continue;
      const file = afterRenaming(fileOf(input.uri), renamings);
      if (!file) continue;
      const { uri } = await server.call('moved', input.uri, file.toString());
      await replaceTab(input.uri, vscode.Uri.parse(uri), viewColumn, isPreview);
      replaced = true;
    }
    if (replaced && !frontMoves && front instanceof vscode.TabInputText) {
      await vscode.window.showTextDocument(afterRenaming(front.uri, renamings) ?? front.uri, { viewColumn, preserveFocus: true });
    }
  }
}

/**
 * VS Code's own Save As would propose a path inside the cache, one slip away from replacing it with text. The latest
 * handler of a command wins, so ours stands in for the menu, the palette and the key while a page is in front.
 */
export function sendSaveAsToExport(): vscode.Disposable {
  let standIn: vscode.Disposable | undefined;
  const update = () => {
    if (pagesIn(vscode.window.tabGroups.activeTabGroup.activeTab).length > 0) {
      standIn ??= vscode.commands.registerCommand('workbench.action.files.saveAs', () => vscode.commands.executeCommand('jscls.export'));
    } else {
      standIn?.dispose();
      standIn = undefined;
    }
  };
  update();
  const { onDidChangeTabs, onDidChangeTabGroups } = vscode.window.tabGroups;
  return vscode.Disposable.from(onDidChangeTabs(update), onDidChangeTabGroups(update), { dispose: () => void standIn?.dispose() });
}
