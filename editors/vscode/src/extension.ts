import * as vscode from 'vscode';
import { ActivePage } from './active';
import { Choices } from './choices';
import { fileCommands } from './files';
import { navigationCommands } from './navigation';
import { Opener, viewType } from './opener';
import { Pages } from './pages';
import { Server } from './server';
import { createSideView } from './sideView';
import { createStatusItem } from './status';
import { messageOf } from './text';
import { scheme } from './uris';

let stopServer: (() => Promise<void>) | undefined;

/** VS Code would show the message itself, but with any links that a cache has put in it. */
function report(error: unknown): void {
  const cancelled = error instanceof Error && error.name === 'AbortError';
  if (!cancelled) void vscode.window.showErrorMessage(messageOf(error));
}

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  stopServer = () => server.stop();
  const choices = new Choices(server, context.workspaceState);
  const opener = new Opener(server);
  const active = new ActivePage(server);
  const commands: Record<string, (...args: never[]) => Promise<void>> = {
    ...navigationCommands(server, active),
    ...fileCommands({ context, server, active, choices, opener }),
    restart: () => server.restart(),
  };

  context.subscriptions.push(
    active,
    vscode.workspace.registerFileSystemProvider(scheme, new Pages(server, choices), { isReadonly: true, isCaseSensitive: true }),
    vscode.window.registerCustomEditorProvider(viewType, opener),
    createSideView(server, active),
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
