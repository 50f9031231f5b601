// The commands that open two caches, or two apps, in the diff editor.
import * as vscode from 'vscode';
import type { ActivePage } from './active';
import { browse } from './dialogs';
import { isDecoded } from './protocol';
import { changeCounts } from './rows';
import type { Server } from './server';
import { openPages } from './tabs';
import { inert } from './text';
import { cacheOf, folderOf, isPage, nameOf } from './uris';

type Pair = [vscode.Uri, vscode.Uri];

async function labelOf(server: Server, uri: vscode.Uri): Promise<string> {
  const entry = isPage(uri) ? (await server.call('info', uri)).entry : '';
  return entry ? `${entry} in ${nameOf(uri)}` : nameOf(uri);
}

async function pickOther(server: Server, first: vscode.Uri): Promise<vscode.Uri | undefined> {
  const others = new Map<string, vscode.QuickPickItem & { uri?: vscode.Uri; folder?: boolean }>();
  for (const uri of openPages().filter((page) => !page.query)) {
    others.set(cacheOf(uri), { label: inert(await labelOf(server, uri)), description: inert(vscode.workspace.asRelativePath(folderOf(uri))), uri });
  }
  others.delete(cacheOf(first));
  const title = inert(`Compare ${await labelOf(server, first)} with`);
  const picked = await vscode.window.showQuickPick([...others.values(), { label: 'Another file…' }, { label: 'A folder…', folder: true }], { title });
  return picked && (picked.uri ?? browse(title, first, picked.folder));
}

/** The explorer passes the row that was clicked and all that are selected. */
async function pickPair(server: Server, active: ActivePage, clicked?: vscode.Uri, selected?: unknown): Promise<Pair | undefined> {
  if (Array.isArray(selected) && selected.length === 2) return selected as Pair;
  const shown = active.shown?.info.view === 'diff' ? undefined : active.shown?.page;
  const first = clicked ?? shown ?? (await browse('The older cache or container'));
  const second = first && (await pickOther(server, first));
  return second && [first, second];
}

export async function compareJavaScript(server: Server, [older, newer]: Pair): Promise<void> {
  const { changes, facts, packages, problems, before, after, title } = await server.withProgress('Comparing', (call) => call('diff', older, newer.toString()));
  if (problems.length > 0) void vscode.window.showWarningMessage(inert(`Not all could be compared: ${problems.join('; ')}`));
  else if (changes.length + facts.length + packages.length === 0) return void vscode.window.showInformationMessage(inert(`Nothing differs: ${title}`));
  await vscode.commands.executeCommand('vscode.diff', vscode.Uri.parse(before), vscode.Uri.parse(after), inert(title));
  if (changes.length > 0) vscode.window.setStatusBarMessage(changeCounts(changes), 10_000);
}

async function compareBytecode(server: Server, pair: Pair): Promise<void> {
  const pages = [];
  for (const uri of pair) {
    if (!isDecoded(await server.call('info', uri))) {
      throw new Error(`${nameOf(uri)} is not a single code cache. Open it to see why, or to pick one of its entries.`);
    }
    pages.push(vscode.Uri.parse((await server.call('view', uri, 'plain')).uri));
  }
  let names = await Promise.all(pair.map((uri) => labelOf(server, uri)));
  if (names[0] === names[1]) names = pair.map((uri, side) => `${names[side]} (${vscode.workspace.asRelativePath(folderOf(uri))})`);
  await vscode.commands.executeCommand('vscode.diff', ...pages, inert(names.join(' ↔ ')));
}

export function compareCommands(server: Server, active: ActivePage) {
  const command = (show: typeof compareJavaScript) => async (clicked?: vscode.Uri, selected?: unknown) => {
    const pair = await pickPair(server, active, clicked, selected);
    if (pair) await show(server, pair);
  };
  return { compare: command(compareJavaScript), compareBytecode: command(compareBytecode) };
}
