import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  State,
  TextDocumentContentRefreshRequest,
  TextDocumentContentRequest,
} from 'vscode-languageclient/node';
import { createClient } from './client';
import type { Commands } from './protocol';
import { serverPath, serverSettings } from './settings';
import { messageOf } from './text';
import { isPage } from './uris';

/** The jscls process. It starts when it is first needed. */
export class Server {
  private readonly output = vscode.window.createOutputChannel('V8 Code Cache', { log: true });
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly started = new vscode.EventEmitter<void>();
  private client: Promise<LanguageClient> | undefined;

  /** Fires for each page whose text may have changed. */
  readonly onDidChangePage = this.changed.event;
  /** Fires for each new process, which knows nothing that the last one was told. */
  readonly onDidStart = this.started.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.output,
      vscode.workspace.onDidChangeConfiguration((event) => this.reconfigure(event)),
      vscode.workspace.onDidCloseTextDocument(async ({ uri }) => {
        if (isPage(uri)) (await this.running())?.diagnostics?.delete(uri);
      }),
    );
  }

  async call<Name extends keyof Commands>(
    name: Name,
    uri: vscode.Uri,
    ...args: Parameters<Commands[Name]>
  ): Promise<ReturnType<Commands[Name]>> {
    const params = { command: `jscls.${name}`, arguments: [uri.toString(), ...args] };
    return (await (await this.connect()).sendRequest(ExecuteCommandRequest.type, params)) as ReturnType<Commands[Name]>;
  }

  async read(page: vscode.Uri): Promise<string> {
    const client = await this.connect();
    return (await client.sendRequest(TextDocumentContentRequest.type, { uri: page.toString() })).text;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.connect();
  }

  async stop(): Promise<void> {
    const client = this.running();
    this.client = undefined;
    // The library kills a server that does not stop in time, and reports it as an error.
    await (await client)?.dispose().catch((error: unknown) => this.output.warn(messageOf(error)));
  }

  private async running(): Promise<LanguageClient | undefined> {
    return this.client?.catch(() => undefined);
  }

  private async connect(): Promise<LanguageClient> {
    this.client ??= this.start().catch((error: unknown) => {
      this.client = undefined;
      throw new Error(`Cannot start ${serverPath(this.context)} (see the setting jscls.server.path): ${messageOf(error)}`);
    });
    const client = await this.client;
    // The library stops restarting a server that keeps crashing. A new request is worth another try.
    await client.start();
    return client;
  }

  private async start(): Promise<LanguageClient> {
    const client = createClient(this.context, this.output);
    client.onRequest(TextDocumentContentRefreshRequest.type, ({ uri }) => this.changed.fire(vscode.Uri.parse(uri)));
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      this.started.fire();
      this.refreshOpenPages();
    });
    await client.start();
    return client;
  }

  private refreshOpenPages(): void {
    for (const { uri } of vscode.workspace.textDocuments) if (isPage(uri)) this.changed.fire(uri);
  }

  private async reconfigure(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (!event.affectsConfiguration('jscls')) return;
    const client = await this.running();
    if (!client) return;
    if (event.affectsConfiguration('jscls.server.path')) return this.restart();
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { jscls: serverSettings() } });
    this.refreshOpenPages();
  }
}
