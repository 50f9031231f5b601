import * as vscode from 'vscode';
import type { Choices } from './choices';
import type { Server } from './server';
import { messageOf } from './text';
import { isPage } from './uris';

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/** Serves the server's pages as a read-only file system. */
export class Pages implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  /** VS Code reads a file again only if its time has moved on. */
  private readonly times = new Map<string, number>();
  private readonly created = Date.now();

  readonly onDidChangeFile = this.changed.event;
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor(
    private readonly server: Server,
    private readonly choices: Choices,
  ) {
    server.onDidChangePage((uri) => {
      this.times.set(uri.toString(), this.timeOf(uri) + 1);
      this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
    });
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const type = isPage(uri) ? vscode.FileType.File : vscode.FileType.Directory;
    return { type, ctime: this.created, mtime: this.timeOf(uri), size: 0 };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    if (!isPage(uri)) throw vscode.FileSystemError.FileNotFound(uri);
    try {
      await this.choices.restore(uri);
      return Buffer.from(await this.server.read(uri));
    } catch (error) {
      throw vscode.FileSystemError.Unavailable(messageOf(error));
    }
  }

  readDirectory(): [] {
    return [];
  }

  /** The server watches every file that it has read. */
  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  private timeOf(uri: vscode.Uri): number {
    return this.times.get(uri.toString()) ?? this.created;
  }
}
