import * as vscode from 'vscode';
import { type Info, isDecoded, isJavaScript, type WantedView } from './protocol';
import type { Server } from './server';
import { openPages } from './tabs';
import { cacheOf, isPage } from './uris';

export interface Shown {
  page: vscode.Uri;
  info: Info;
}

/** Each form of the JavaScript has places of its own for the functions. */
function contentKey(shown: Shown | undefined): string {
  return shown ? `${cacheOf(shown.page)} ${isJavaScript(shown.info.view) && shown.info.view}` : '';
}

/** Follows the page that the user looked at last. It stays while they read a source file beside it. */
export class ActivePage implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<{ newContent: boolean }>();
  private readonly listeners: vscode.Disposable[];
  private page: vscode.Uri | undefined;
  private readonly forms = new Map<string, WantedView>();
  private stale = false;
  private updates = 0;

  shown: Shown | undefined;
  /** newContent is false when the side view's rows still hold. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.listeners = [
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.update()),
      server.onDidChangePage((page) => {
        if (page.toString() !== this.page?.toString()) return;
        this.stale = true;
        void this.update();
      }),
    ];
    void this.update();
  }

  /** Whether the user is in a page now. */
  get focused(): boolean {
    return isPage(vscode.window.activeTextEditor?.document.uri);
  }

  /** The page that a command acts on. */
  require(): vscode.Uri {
    if (!this.page) throw new Error('Open a code cache first.');
    return this.page;
  }

  /** The form in which the user last read this cache's JavaScript, or else the one that reads best. */
  get form(): WantedView {
    return (this.page && this.forms.get(cacheOf(this.page))) ?? 'javascript';
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private async update(): Promise<void> {
    const update = ++this.updates;
    const active = vscode.window.activeTextEditor?.document.uri;
    const open = openPages();
    const page = isPage(active) ? active : (open.find((uri) => uri.toString() === this.page?.toString()) ?? open[0]);
    this.page = page;
    // A failure is already on show in the page's own tab.
    const info = page && (await this.server.call('info', page).catch(() => undefined));
    if (update !== this.updates) return;

    const before = contentKey(this.shown);
    this.shown = page && info && { page, info };
    if (page && isJavaScript(info?.view)) this.forms.set(cacheOf(page), info.view);
    const newContent = this.stale || contentKey(this.shown) !== before;
    this.stale = false;
    const keys = { anyOpen: page !== undefined, decoded: isDecoded(info), paged: (info?.pages ?? 0) > 1, isBundle: info?.isBundle === true };
    for (const [key, value] of Object.entries(keys)) void vscode.commands.executeCommand('setContext', `jscls.${key}`, value);
    this.changed.fire({ newContent });
  }
}
