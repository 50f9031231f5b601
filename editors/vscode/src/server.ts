import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  DocumentLinkRequest,
  ExecuteCommandRequest,
  type LanguageClient,
  State,
  type SymbolInformation,
  TextDocumentContentRefreshRequest,
  TextDocumentContentRequest,
  WorkspaceSymbolRequest,
} from 'vscode-languageclient/node';
import { createClient } from './client';
import { Problems } from './problems';
import type { Commands, View } from './protocol';
import { serverPath, serverSettings } from './settings';
import { inert, messageOf } from './text';
import { isPage } from './uris';

export type Call = <Name extends keyof Commands>(
  name: Name,
  uri: vscode.Uri,
  ...args: Parameters<Commands[Name]>
) => Promise<ReturnType<Commands[Name]>>;

/** The jscls process. It starts when it is first needed. */
export class Server {
  private readonly output = vscode.window.createOutputChannel('V8 Code Cache', { log: true });
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly started = new vscode.EventEmitter<void>();
  private readonly problems = new Problems();
  private client: Promise<LanguageClient> | undefined;

  /** Fires for each page whose text may have changed. */
  readonly onDidChangePage = this.changed.event;
  /** Fires for each new process, which knows nothing that the last one was told. */
  readonly onDidStart = this.started.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.output,
      this.problems,
      vscode.workspace.onDidChangeConfiguration((event) => this.reconfigure(event)),
    );
  }

  readonly call = this.caller();

  get isStarted(): boolean {
    return this.client !== undefined;
  }

  /** A `call` that the token cancels. */
  caller(token?: vscode.CancellationToken): Call {
    return async (name, uri, ...args) => {
      const params = { command: `jscls.${name}`, arguments: [uri.toString(), ...args] };
      return (await (await this.connect()).sendRequest(ExecuteCommandRequest.type, params, token)) as never;
    };
  }

  /** Runs calls that may take long under a notification, whose Cancel button ends them with a CancellationError. */
  async withProgress<T>(title: string, work: (call: Call) => Promise<T>): Promise<T> {
    const options = { location: vscode.ProgressLocation.Notification, title: inert(title), cancellable: true };
    return vscode.window.withProgress(options, (_, token) =>
      work(this.caller(token)).catch((error: unknown) => {
        throw token.isCancellationRequested ? new vscode.CancellationError() : error;
      }),
    );
  }

  async symbols(query: string, view: View | undefined, token: vscode.CancellationToken): Promise<SymbolInformation[]> {
    return (await this.connect()).sendRequest(WorkspaceSymbolRequest.method, { query, view }, token);
  }

  /** The first page of each of a container's entries, in its own order. */
  async entriesOf(container: vscode.Uri): Promise<vscode.Uri[]> {
    const client = await this.connect();
    const links = await client.sendRequest(DocumentLinkRequest.type, { textDocument: { uri: container.toString() } });
    return (links ?? []).map(({ target = '' }) => vscode.Uri.parse(target)).filter(isPage);
  }

  /** Lets the server forget a page, unless it is not running. */
  async close(page: vscode.Uri): Promise<void> {
    if ((await this.running())?.isRunning()) await this.call('close', page);
  }

  /** Has a page read again. */
  refresh(page: vscode.Uri): void {
    this.changed.fire(page);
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
    const client = createClient(this.context, this.output, this.problems);
    client.onRequest(TextDocumentContentRefreshRequest.type, ({ uri }) => this.changed.fire(vscode.Uri.parse(uri)));
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      this.problems.clear();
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
