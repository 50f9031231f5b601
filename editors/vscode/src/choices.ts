import * as vscode from 'vscode';
import type { Server } from './server';
import { messageOf } from './text';
import { fileOf } from './uris';

const kinds = ['setRuntime', 'setSource'] as const;
type Kind = (typeof kinds)[number];

/** Remembers the runtime and the source chosen for each file, across reloads and restarts of the server. */
export class Choices {
  private readonly restored = new Map<string, Promise<void>>();

  constructor(
    private readonly server: Server,
    private readonly store: vscode.Memento,
  ) {
    server.onDidStart(() => this.restored.clear());
  }

  runtime(page: vscode.Uri): string | undefined {
    return this.store.get<Choice>(keyOf('setRuntime', page))?.path;
  }

  /** An empty path undoes the choice. A path that the server refuses is not kept. */
  async choose(kind: Kind, page: vscode.Uri, path: string): Promise<void> {
    await this.server.call(kind, page, path);
    await this.store.update(keyOf(kind, page), path ? { page: page.toString(), path } : undefined);
  }

  /** Tells a new server what was chosen for this page's file, once. */
  restore(page: vscode.Uri): Promise<void> {
    const file = fileOf(page).toString();
    const done = this.restored.get(file) ?? this.replay(page);
    this.restored.set(file, done);
    return done;
  }

  private async replay(page: vscode.Uri): Promise<void> {
    for (const kind of kinds) {
      const choice = this.store.get<Choice>(keyOf(kind, page));
      if (!choice) continue;
      try {
        await this.server.call(kind, vscode.Uri.parse(choice.page), choice.path);
      } catch (error) {
        await this.store.update(keyOf(kind, page), undefined);
        void vscode.window.showWarningMessage(`An earlier choice for this cache no longer applies: ${messageOf(error)}`);
      }
    }
  }
}

interface Choice {
  /** The page that it was made on, which names the entry of a container. */
  page: string;
  path: string;
}

function keyOf(kind: Kind, page: vscode.Uri): string {
  return `${kind} ${fileOf(page).toString()}`;
}
