import * as vscode from 'vscode';
import { LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import { ActivePage } from './active';
import { ActiveApp } from './app';
import { Choices } from './choices';
import { Copies } from './committed';
import { compareCommands } from './compare';
import { fileCommands } from './files';
import { graphCommands, GraphPanel } from './graph';
import { navigationCommands } from './navigation';
import { noteCommands } from './notes';
import { Opener, viewTypes } from './opener';
import { Pages } from './pages';
import { Places } from './places';
import { searchCommands } from './search';
import { Server } from './server';
import { appCommands, createSideView } from './sideView';
import { createStatusItem } from './status';
import { provideSymbols } from './symbols';
import { syncViews } from './sync';
import { followRenamings, releaseClosedPages, sendSaveAsToExport } from './tabLife';
import { messageOf } from './text';
import { scheme } from './uris';

let stopServer: (() => Promise<void>) | undefined;

/** VS Code would show the message itself, but with any links that a cache has put in it. */
function report(error: unknown): void {
  const cancelled = error instanceof vscode.CancellationError || (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled);
  if (!cancelled) void vscode.window.showErrorMessage(messageOf(error));
}

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  stopServer = () => server.stop();
  const choices = new Choices(server, context.workspaceState);
  const copies = new Copies();
  const opener = new Opener(server, copies);
  const places = new Places(context.workspaceState);
  const graph = new GraphPanel(context.extensionUri, report);
  const active = new ActivePage(server);
  const app = new ActiveApp(active);
  const commands: Record<string, (...args: never[]) => Promise<void>> = {
    ...navigationCommands(server, active),
    ...searchCommands(server, active, app),
    ...noteCommands(server, active, places),
    ...graphCommands(server, app, graph),
    ...compareCommands(server, active),
    ...appCommands(server, app, opener),
    ...fileCommands({ server, active, choices, opener }),
    restart: () => server.restart(),
  };

  context.subscriptions.push(
    active,
    app,
    vscode.workspace.registerFileSystemProvider(scheme, new Pages(server, choices), { isReadonly: true, isCaseSensitive: true }),
    ...viewTypes.map((viewType) => vscode.window.registerCustomEditorProvider(viewType, opener)),
    vscode.workspace.onDidRenameFiles(({ files }) => followRenamings(server, choices, files).catch(report)),
    copies,
    places,
    graph,
    provideSymbols(server, active),
    releaseClosedPages(server, report),
    sendSaveAsToExport(),
    syncViews(server),
    createSideView(server, active, app),
    createStatusItem(active),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`jscls.${name}`, (...args: never[]) => run(...args).catch(report)),
    ),
  );
  opener.rescueEarlyTabs().catch(report);
}

export function deactivate(): Promise<void> | undefined {
  return stopServer?.();
}
