import { posix } from 'node:path';
import * as vscode from 'vscode';
import { isDecoded } from './protocol';
import type { Server } from './server';
import { messageOf } from './text';
import { afterRenaming, fileOf, type Renaming } from './uris';

const kinds = ['setRuntime', 'setSource'] as const;
type Kind = (typeof kinds)[number];

interface Choice {
  /** The page that it was made on, which names the entry of a container. */
  page: string;
  path: string;
}

interface Stored {
  key: string;
  kind: Kind;
  page: vscode.Uri;
  path: string;
}

function keyOf(kind: Kind, page: vscode.Uri, entry = ''): string {
  return `${kind} ${fileOf(page).toString()} ${entry}`;
}

/** Remembers the runtime and the source chosen for each cache, across reloads and restarts of the server. */
export class Choices {
  private readonly restored = new Map<string, Promise<void>>();

  constructor(
    private readonly server: Server,
    private readonly store: vscode.Memento,
  ) {
    server.onDidStart(() => this.restored.clear());
  }

  /** An empty path chooses none, which for a source includes the one beside the cache. A path that the server refuses is not kept. */
  async choose(kind: Kind, page: vscode.Uri, path: string): Promise<void> {
    await this.server.call(kind, page, path);
    const { entry } = await this.server.call('info', page);
    await this.store.update(keyOf(kind, page, entry), { page: page.toString(), path });
  }

  /** Tells a new server what was chosen for the caches of this page's file, once. */
  restore(page: vscode.Uri): Promise<void> {
    const file = fileOf(page).toString();
    const done = this.restored.get(file) ?? this.replay(file);
    this.restored.set(file, done);
    return done.catch(() => void this.restored.delete(file));
  }

  /** Keeps the choices of a cache, and those of a runtime or source, that was renamed. */
  async follow(renamings: readonly Renaming[]): Promise<void> {
    for (const { key, kind, page, path } of this.all()) {
      const [newPage, newPath] = [afterRenaming(page, renamings), afterRenaming(vscode.Uri.file(path), renamings)];
      if (!newPage && !newPath) continue;
      const current = newPage ?? page;
      const entry = key.slice(keyOf(kind, page).length);
      await this.store.update(key, undefined);
      await this.store.update(keyOf(kind, current, entry), { page: current.toString(), path: newPath?.fsPath ?? path });
      this.restored.delete(fileOf(current).toString());
      if (!newPage) this.server.refresh(page);
    }
  }

  private all(): Stored[] {
    return this.store.keys().flatMap((key) => {
      const kind = kinds.find((name) => key.startsWith(`${name} `));
      const choice = kind && this.store.get<Choice>(key);
      return choice ? [{ key, kind, page: vscode.Uri.parse(choice.page), path: choice.path }] : [];
    });
  }

  /** Release 0.1 stored an entry's title and number. Repacking changes the number, so the title counts for more. */
  private async inTodaysForm(page: vscode.Uri): Promise<vscode.Uri> {
    const [, title, number] = /\/([^./]*)\.entry-(\d+)\.[^/]*$/.exec(page.path) ?? [];
    if (title === undefined) return page;
    const entries = await this.server.entriesOf(fileOf(page));
    const titled = entries.filter(({ path }) => posix.basename(path).startsWith(`${title}.`));
    const numbered = entries[Number(number) - 1];
    if (numbered && titled.includes(numbered)) return numbered;
    return (titled.length === 1 ? titled[0] : undefined) ?? fileOf(page);
  }

  private async replay(file: string): Promise<void> {
    for (const { key, kind, page: stored, path } of this.all()) {
      if (fileOf(stored).toString() !== file) continue;
      const page = await this.inTodaysForm(stored);
      const info = await this.server.call('info', page);
      if (!isDecoded(info)) {
        // It may be between two builds. The choice waits for the next reading.
        this.restored.delete(file);
        continue;
      }
      try {
        await this.choose(kind, page, path);
        // Release 0.1's keys name no entry. The choice is now under one that does.
        if (key !== keyOf(kind, page, info.entry)) await this.store.update(key, undefined);
      } catch (error) {
        await this.store.update(key, undefined);
        void vscode.window.showWarningMessage(`An earlier choice for this cache no longer applies: ${messageOf(error)}`);
      }
    }
  }
}
