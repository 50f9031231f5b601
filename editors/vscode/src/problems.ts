import * as vscode from 'vscode';
import { openPages } from './tabs';
import { cacheOf } from './uris';

/**
 * Lists a cache's problems for as long as one of its pages has a tab. The library goes by documents, which outlive
 * their tabs by minutes, and of which a peek or a hover opens some that never have one.
 */
export class Problems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('jscls');
  private readonly published = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
  private readonly listener = vscode.window.tabGroups.onDidChangeTabs(() => this.show());

  set(page: vscode.Uri, diagnostics: vscode.Diagnostic[]): void {
    if (diagnostics.length > 0) this.published.set(page.toString(), [page, diagnostics]);
    else this.published.delete(page.toString());
    this.collection.delete(page);
    this.show();
  }

  clear(): void {
    this.published.clear();
    this.collection.clear();
  }

  dispose(): void {
    vscode.Disposable.from(this.listener, this.collection).dispose();
  }

  private show(): void {
    const open = new Set(openPages().map(cacheOf));
    for (const [page, diagnostics] of this.published.values()) {
      const wanted = open.has(cacheOf(page));
      if (wanted !== this.collection.has(page)) this.collection.set(page, wanted ? diagnostics : undefined);
    }
  }
}
