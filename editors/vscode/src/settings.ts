import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { View, WantedView } from './protocol';

/** In Restricted Mode VS Code leaves a workspace's values out of the settings that package.json restricts. */
function setting<T>(name: string, otherwise: T): T {
  return vscode.workspace.getConfiguration('jscls').get(name, otherwise);
}

export function serverPath(context: vscode.ExtensionContext): string {
  const bundled = context.asAbsolutePath(process.platform === 'win32' ? 'bin/jscls.exe' : 'bin/jscls');
  return setting('server.path', '') || bundled;
}

function inWorkspace(path: string): string {
  return path && resolve(vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '', path);
}

export function defaultView(): WantedView {
  const view = setting<View>('defaultView', 'stream');
  return view === 'js' ? 'javascript' : view;
}

export function isTracing(): boolean {
  return setting<string>('trace.server', 'off') !== 'off';
}

export function serverSettings(): object {
  return {
    pageSize: setting('pageSize', 50000),
    runtime: inWorkspace(setting('runtime', '')),
    notesFolder: inWorkspace(setting('notesFolder', '')),
    packages: setting<string[]>('packages', []).map(inWorkspace),
    virtualFirstPage: true,
  };
}
