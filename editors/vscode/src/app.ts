import * as vscode from 'vscode';
import type { ActivePage, Shown } from './active';
import { browse } from './dialogs';
import { cacheOf, fileOf, isWithin, nameOf } from './uris';

/** The folder or container that the side view surveys: the one chosen while the user stays in it, else the active cache's. */
export class ActiveApp implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly listener: vscode.Disposable;
  private chosen: vscode.Uri | undefined;
  private lastFile = '';
  private readonly builds = new Map<string, string>();
  private readonly readings = new Set<vscode.CancellationTokenSource>();

  root: vscode.Uri | undefined;
  readonly onDidChange = this.changed.event;

  constructor(active: ActivePage) {
    this.listener = active.onDidChange(() => {
      const { shown } = active;
      if (shown && this.wasRebuilt(shown)) this.refresh();
      const file = shown && fileOf(shown.page);
      if (String(file) === this.lastFile) return;
      this.lastFile = String(file);
      if (file && this.chosen && !isWithin(file, this.chosen)) this.chosen = undefined;
      this.show(this.chosen ?? (shown?.info.app ? vscode.Uri.parse(shown.info.app) : file));
    });
  }

  get name(): string {
    return this.root ? nameOf(this.root) : '';
  }

  require(): vscode.Uri {
    const root = this.root ?? vscode.workspace.workspaceFolders?.[0]?.uri;
    if (!root) throw new Error('Open a folder or a code cache first.');
    this.show(root);
    return root;
  }

  /** Holds on to this app while the user follows its rows, which may lead into a container inside it. */
  stay(): void {
    this.chosen = this.root;
  }

  async survey(clicked?: vscode.Uri, list = 'app'): Promise<void> {
    const root = clicked ?? (await browse('The folder of an app', undefined, true));
    if (!root) return;
    this.chosen = root;
    this.show(root);
    await vscode.commands.executeCommand('setContext', 'jscls.anyApp', true);
    await vscode.commands.executeCommand(`jscls.${list}.focus`);
  }

  /** Runs a question about the app, which takes long. It gives nothing if the user stops it or leaves the app. */
  async reading<T>(ask: (token: vscode.CancellationToken) => Promise<T>): Promise<T | undefined> {
    const reading = new vscode.CancellationTokenSource();
    const showStopButton = () => void vscode.commands.executeCommand('setContext', 'jscls.isReading', this.readings.size > 0);
    this.readings.add(reading);
    showStopButton();
    try {
      return await ask(reading.token);
    } catch (error) {
      if (reading.token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      this.readings.delete(reading);
      showStopButton();
    }
  }

  stopReading(): void {
    for (const reading of this.readings) reading.cancel();
  }

  /** Has the app read again, for caches that were added or removed. */
  refresh(): void {
    this.stopReading();
    this.changed.fire();
  }

  dispose(): void {
    this.listener.dispose();
  }

  private wasRebuilt({ page, info }: Shown): boolean {
    const before = this.builds.get(cacheOf(page));
    this.builds.set(cacheOf(page), info.build);
    return before !== undefined && before !== info.build;
  }

  private show(root: vscode.Uri | undefined): void {
    if (String(root) === String(this.root)) return;
    this.root = root;
    void vscode.commands.executeCommand('setContext', 'jscls.anyApp', root !== undefined);
    this.refresh();
  }
}
