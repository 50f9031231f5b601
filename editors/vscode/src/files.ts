// The commands that ask the user for a file.
import * as vscode from 'vscode';
import { type ActivePage, openPages } from './active';
import type { Choices } from './choices';
import { dumpTo } from './dump';
import type { Opener } from './opener';
import { isDecoded } from './protocol';
import type { Server } from './server';
import { runtimePath, serverPath } from './settings';
import { inert } from './text';
import { exportTarget, fileOf, folderOf, nameOf } from './uris';

interface Parts {
  context: vscode.ExtensionContext;
  server: Server;
  active: ActivePage;
  choices: Choices;
  opener: Opener;
}

async function browse(title: string, near?: vscode.Uri, folder = false): Promise<vscode.Uri | undefined> {
  const defaultUri = near && folderOf(near);
  return (await vscode.window.showOpenDialog({ title, defaultUri, canSelectFiles: !folder, canSelectFolders: folder }))?.[0];
}

/** The whole cache on one page without offsets, which also tells two entries of one container apart. */
async function plainPage(server: Server, uri: vscode.Uri): Promise<vscode.Uri> {
  if (!isDecoded(await server.call('info', uri))) {
    throw new Error(`${nameOf(uri)} is not a single code cache. Open it to see why, or to pick one of its entries.`);
  }
  return vscode.Uri.parse((await server.call('view', uri, 'plain')).uri);
}

async function pickOther(server: Server, first: vscode.Uri): Promise<vscode.Uri | undefined> {
  const others = new Map<string, vscode.QuickPickItem & { uri?: vscode.Uri }>();
  for (const page of openPages()) {
    const info = await server.call('info', page);
    if (!isDecoded(info)) continue;
    const uri = await plainPage(server, page);
    const label = inert(`${nameOf(page)} ${info.entry ?? ''}`.trim());
    others.set(uri.toString(), { label, description: inert(vscode.workspace.asRelativePath(folderOf(page))), uri });
  }
  others.delete(first.toString());
  const title = inert(`Compare ${nameOf(first)} with`);
  if (others.size === 0) return browse(title, first);
  const picked = await vscode.window.showQuickPick([...others.values(), { label: 'Another file…' }], { title });
  return picked && (picked.uri ?? browse(title, first));
}

async function compare({ server, active }: Parts, clicked?: vscode.Uri, selected?: unknown): Promise<void> {
  const pair = Array.isArray(selected) && selected.length === 2 ? (selected as vscode.Uri[]) : [];
  const first = pair[0] ?? clicked ?? active.shown?.page ?? (await browse('The first cache'));
  if (!first) return;
  const left = await plainPage(server, first);
  const second = pair[1] ?? (await pickOther(server, left));
  if (!second) return;
  const right = await plainPage(server, second);
  const sameName = nameOf(left) === nameOf(right);
  const names = [left, right].map((uri) => (sameName ? vscode.workspace.asRelativePath(fileOf(uri)) : nameOf(uri)));
  await vscode.commands.executeCommand('vscode.diff', left, right, names.join(' ↔ '));
}

async function exportView({ context, server, active, choices }: Parts): Promise<void> {
  const page = active.require();
  const info = await server.call('info', page);
  if (!isDecoded(info)) throw new Error('This page shows no cache.');
  const target = await vscode.window.showSaveDialog({ title: `Export the ${info.view} view`, defaultUri: exportTarget(page, info.view) });
  if (!target) return;
  if (target.scheme !== 'file') throw new Error('Choose a file on the machine that holds the cache.');
  const dump = {
    executable: serverPath(context),
    cwd: context.extensionPath,
    cache: fileOf(page).fsPath,
    view: info.view,
    entry: info.entry,
    runtime: choices.runtime(page) ?? runtimePath(),
  };
  const progress = { location: vscode.ProgressLocation.Notification, title: 'Exporting', cancellable: true };
  const complaint = await vscode.window.withProgress(progress, (_, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    return dumpTo(target.fsPath, dump, cancel.signal);
  });
  const show = complaint ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  if (await show(inert(`Exported to ${target.fsPath}. ${complaint}`), 'Open')) await vscode.window.showTextDocument(target);
}

async function chooseRuntime({ active, choices }: Parts): Promise<void> {
  const page = active.require();
  const current = choices.runtime(page);
  // Two items, because a dialog on Windows or Linux picks either files or folders.
  const items = [
    { label: 'Node executable or snapshot file…', pick: 'file' },
    { label: 'Electron folder…', pick: 'folder' },
    ...(current ? [{ label: 'Forget the chosen runtime', description: inert(current), pick: 'none' }] : []),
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
    compare: (clicked?: vscode.Uri, selected?: unknown) => compare(parts, clicked, selected),
    export: () => exportView(parts),
    chooseRuntime: () => chooseRuntime(parts),
    chooseSource: () => chooseSource(parts),
  };
}
