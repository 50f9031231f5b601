import * as vscode from 'vscode';
import {
  type DynamicFeature,
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
  type StaticFeature,
  TextDocumentContentRequest,
} from 'vscode-languageclient/node';
import { isTracing, serverPath, serverSettings } from './settings';
import { inert } from './text';
import { scheme } from './uris';

// Pages come from our file system, because tabs of the library's content provider vanish on reload.
// The server's commands are called through Server, and need not be commands of the editor.
const replacedFeatures: string[] = [TextDocumentContentRequest.method, ExecuteCommandRequest.method];

class Client extends LanguageClient {
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if (!('registrationType' in feature && replacedFeatures.includes(feature.registrationType.method))) {
      super.registerFeature(feature);
    }
  }
}

type AnySymbol = vscode.SymbolInformation | vscode.DocumentSymbol;

/** The symbol pickers draw icons in names. */
function makeInert(symbols: AnySymbol[] | null | undefined): void {
  for (const symbol of symbols ?? []) {
    symbol.name = inert(symbol.name);
    if ('containerName' in symbol) symbol.containerName &&= inert(symbol.containerName);
    if ('children' in symbol) {
      symbol.detail = inert(symbol.detail);
      makeInert(symbol.children);
    }
  }
}

const middleware: Middleware = {
  async provideDocumentSymbols(document, token, next) {
    const symbols = await next(document, token);
    makeInert(symbols);
    return symbols;
  },
  async provideWorkspaceSymbols(query, token, next) {
    const symbols = await next(query, token);
    makeInert(symbols);
    return symbols;
  },
};

/** The library traces only to a channel whose level is Trace. This view of one takes its level from our setting. */
function traceChannel(output: vscode.LogOutputChannel): vscode.LogOutputChannel {
  const level = () => (isTracing() ? vscode.LogLevel.Trace : vscode.LogLevel.Info);
  const onDidChangeLogLevel: vscode.Event<vscode.LogLevel> = (listener) =>
    vscode.workspace.onDidChangeConfiguration(() => void listener(level()));
  return Object.create(output, {
    logLevel: { get: level },
    onDidChangeLogLevel: { value: onDidChangeLogLevel },
    trace: { value: (message: string) => output.info(message) },
  }) as vscode.LogOutputChannel;
}

export function createClient(context: vscode.ExtensionContext, output: vscode.LogOutputChannel): LanguageClient {
  // Not the workspace, which is the library's default: a bare or relative name would find a program there.
  const options = { cwd: context.extensionPath };
  return new Client(
    'jscls',
    'jscls',
    { command: serverPath(context), args: ['serve'], options },
    {
      documentSelector: [{ scheme }],
      initializationOptions: serverSettings,
      outputChannel: output,
      traceOutputChannel: traceChannel(output),
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      stdioOptions: {
        stdout: (stream) => stream.resume(),
        stderr: (stream) => stream.setEncoding('utf8').on('data', (text: string) => output.info(text.trimEnd())),
      },
      middleware,
    },
  );
}
