import * as vscode from 'vscode';
import type { ActivePage } from './active';
import { isDecoded } from './protocol';
import { statusOf } from './rows';

export function createStatusItem(active: ActivePage): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right, 101);
  item.name = 'V8 Code Cache';
  item.command = 'jscls.chooseRuntime';
  const listener = active.onDidChange(() => {
    const info = active.shown?.info;
    if (!active.focused || !isDecoded(info)) return item.hide();
    Object.assign(item, statusOf(info));
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
