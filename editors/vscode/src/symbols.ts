import * as vscode from 'vscode';
import type { ActivePage } from './active';
import { rangeOf } from './navigation';
import { isDecoded } from './protocol';
import type { Server } from './server';
import { inert } from './text';

/** Ctrl+T, which must work before any cache was opened, and yet start no server in a project that has none. */
export function provideSymbols(server: Server, active: ActivePage): vscode.Disposable {
  const hasCaches = async (token: vscode.CancellationToken) =>
    server.isStarted || (await vscode.workspace.findFiles('**/*.{jsc,JSC,cjsc,asar}', '**/node_modules/**', 1, token)).length > 0;

  return vscode.languages.registerWorkspaceSymbolProvider({
    async provideWorkspaceSymbols(query, token) {
      if (!(await hasCaches(token))) return [];
      const info = active.shown?.info;
      const symbols = await server.symbols(query, isDecoded(info) ? info.view : undefined, token);
      return symbols.map(({ name, kind, containerName, location }) => {
        const place = new vscode.Location(vscode.Uri.parse(location.uri), rangeOf(location.range));
        // LSP counts the kinds from 1.
        return new vscode.SymbolInformation(inert(name), kind - 1, inert(containerName ?? ''), place);
      });
    },
  });
}
