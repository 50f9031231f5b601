import * as vscode from 'vscode';
import { isPage } from './uris';

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The page in a tab, or both sides of a comparison. */
export function pagesIn(tab: vscode.Tab | undefined): vscode.Uri[] {
  const input = tab?.input;
  if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified].filter(isPage);
  return input instanceof vscode.TabInputText && isPage(input.uri) ? [input.uri] : [];
}

export function openPages(): vscode.Uri[] {
  return allTabs().flatMap(pagesIn);
}

export function editorsOf(page: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.toString() === page.toString());
}
