import * as vscode from 'vscode';
import { folderOf } from './uris';

export async function browse(title: string, near?: vscode.Uri, folder = false): Promise<vscode.Uri | undefined> {
  const defaultUri = near && folderOf(near);
  return (await vscode.window.showOpenDialog({ title, defaultUri, canSelectFiles: !folder, canSelectFolders: folder }))?.[0];
}

/** The text that is selected in the active editor, if it is on one line. */
export function selectedWords(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : '';
}
