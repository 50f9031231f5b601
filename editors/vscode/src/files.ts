// The commands that ask the user for a file.
import * as vscode from 'vscode';
import type { ActivePage } from './active';
import type { Choices } from './choices';
import { browse } from './dialogs';
import type { Opener } from './opener';
import { isJavaScript } from './protocol';
import type { Server } from './server';
import { inert } from './text';
import { folderOf, nameOf } from './uris';

interface Parts {
  server: Server;
  active: ActivePage;
  choices: Choices;
  opener: Opener;
}

async function exportView({ server, active }: Parts): Promise<void> {
  const page = active.require();
  const { view, exportName } = await server.call('info', page);
  const defaultUri = vscode.Uri.joinPath(folderOf(page), exportName || `${nameOf(page)}.txt`);
  const target = await vscode.window.showSaveDialog({ title: `Export the ${isJavaScript(view) ? 'JavaScript' : view} view`, defaultUri });
  if (!target) return;
  if (target.scheme !== 'file') throw new Error('Choose a file on the machine that holds the cache.');
  await server.withProgress('Exporting', (call) => call('export', page, target.fsPath));
  if (await vscode.window.showInformationMessage(inert(`Exported to ${target.fsPath}.`), 'Open')) await vscode.window.showTextDocument(target);
}

async function chooseRuntime({ server, active, choices }: Parts): Promise<void> {
  const page = active.require();
  const { runtime } = await server.call('info', page);
  // Two items, because a dialog on Windows or Linux picks either files or folders.
  const items = [
    { label: 'Node executable or snapshot file…', pick: 'file' },
    { label: 'Electron folder…', pick: 'folder' },
    ...(runtime ? [{ label: 'Forget the chosen runtime', description: inert(runtime), pick: 'none' }] : []),
  ];
  const title = 'The runtime that made this cache (it is read, never run)';
  const picked = await vscode.window.showQuickPick(items, { title });
  if (!picked) return;
  const path = picked.pick === 'none' ? '' : (await browse(title, page, picked.pick === 'folder'))?.fsPath;
  if (path !== undefined) await choices.choose('setRuntime', page, path);
}

async function chooseSource({ active, choices }: Parts): Promise<void> {
  const page = active.require();
  const source = await browse('The source that this cache was compiled from', page);
  if (source) await choices.choose('setSource', page, source.fsPath);
}

export function fileCommands(parts: Parts) {
  return {
    async open(clicked?: vscode.Uri) {
      const file = clicked ?? (await browse('Open as Code Cache'));
      if (file) await parts.opener.open(file);
    },
    export: () => exportView(parts),
    chooseRuntime: () => chooseRuntime(parts),
    chooseSource: () => chooseSource(parts),
    forgetSource: () => parts.choices.choose('setSource', parts.active.require(), ''),
  };
}
