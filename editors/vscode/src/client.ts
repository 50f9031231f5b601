import * as vscode from 'vscode';
import {
  type DynamicFeature,
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
  type StaticFeature,
  TextDocumentContentRequest,
  WorkspaceSymbolRequest,
} from 'vscode-languageclient/node';
import type { Problems } from './problems';
import { isTracing, serverPath, serverSettings } from './settings';
import { inert } from './text';
import { tokensFit } from './tokens';
import { scheme } from './uris';

// Pages come from our file system, because tabs of the library's content provider vanish on reload.
// The server's commands are called through Server, and need not be commands of the editor.
// Workspace symbols are wanted before the server has started.
const replacedFeatures: string[] = [TextDocumentContentRequest.method, ExecuteCommandRequest.method, WorkspaceSymbolRequest.method];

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

function makeCallsInert(items: vscode.CallHierarchyItem[]): void {
  for (const item of items) {
    item.name = inert(item.name);
    item.detail &&= inert(item.detail);
  }
}

/**
 * Tokens can overtake the new text of a page, and VS Code would shift them by an edit that they already reflect.
 * It asks again when the text arrives, and keeps its colours till then.
 */
async function ifFitting(document: vscode.TextDocument, ask: () => vscode.ProviderResult<vscode.SemanticTokens>) {
  const { version } = document;
  const tokens = await ask();
  const lengthOf = (line: number) => (line < document.lineCount ? document.lineAt(line).text.length : 0);
  if (document.version !== version || (tokens && !tokensFit(tokens.data, lengthOf))) throw new vscode.CancellationError();
  return tokens;
}

const middleware: Middleware = {
  provideDocumentSemanticTokens: (document, token, next) => ifFitting(document, () => next(document, token)),
  provideDocumentRangeSemanticTokens: (document, range, token, next) => ifFitting(document, () => next(document, range, token)),
  async prepareCallHierarchy(document, position, token, next) {
    const items = await next(document, position, token);
    makeCallsInert([items ?? []].flat());
    return items;
  },
  async provideCallHierarchyIncomingCalls(item, token, next) {
    const calls = await next(item, token);
    makeCallsInert(calls?.map(({ from }) => from) ?? []);
    return calls;
  },
  async provideCallHierarchyOutgoingCalls(item, token, next) {
    const calls = await next(item, token);
    makeCallsInert(calls?.map(({ to }) => to) ?? []);
    return calls;
  },
  async provideDocumentSymbols(document, token, next) {
    const symbols = await next(document, token);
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

export function createClient(context: vscode.ExtensionContext, output: vscode.LogOutputChannel, problems: Problems): LanguageClient {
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
      middleware: { ...middleware, handleDiagnostics: (page, diagnostics) => problems.set(page, diagnostics) },
    },
  );
}
