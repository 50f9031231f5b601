// Keeps views of one cache that stand side by side in step.
import * as vscode from 'vscode';
import { cursor, rangeOf } from './navigation';
import { isJavaScript, type View } from './protocol';
import type { Call, Server } from './server';
import { cacheOf, isPage, viewOf } from './uris';

const views: (string | undefined)[] = ['stream', 'code', 'js', 'restored'] satisfies View[];

/** The view that an editor shows. A side of the diff editor has no column. */
function viewIn({ document: { uri }, viewColumn }: vscode.TextEditor): View | undefined {
  return viewColumn && isPage(uri) && views.includes(viewOf(uri)) ? (viewOf(uri) as View) : undefined;
}

export function syncViews(server: Server): vscode.Disposable {
  const look = {
    backgroundColor: new vscode.ThemeColor('jscls.counterpartBackground'),
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.rangeHighlightForeground'),
  };
  const expression = vscode.window.createTextEditorDecorationType(look);
  const lines = vscode.window.createTextEditorDecorationType({ ...look, isWholeLine: true });
  let pending = new vscode.CancellationTokenSource();

  function highlight(editor: vscode.TextEditor, ranges: vscode.Range[]): void {
    editor.setDecorations(isJavaScript(viewIn(editor)) ? expression : lines, ranges);
  }

  async function follow(leader: vscode.TextEditor, follower: vscode.TextEditor, view: View, call: Call, token: vscode.CancellationToken) {
    // A failure is on show in the page itself, and would otherwise be reported at each move of the cursor.
    const places = await call('counterparts', ...cursor(leader), view).catch(() => []);
    if (token.isCancellationRequested) return;
    const [best] = places;
    if (!best) return highlight(follower, []);
    const page = vscode.Uri.parse(best.uri);
    const onPage = page.toString() === follower.document.uri.toString();
    const editor = onPage ? follower : await vscode.window.showTextDocument(page, { viewColumn: follower.viewColumn, preserveFocus: true });
    highlight(editor, places.filter(({ uri }) => uri === best.uri).map(({ range }) => rangeOf(range)));
    const { start } = rangeOf(best.range);
    // Revealing the end of an instruction's line would scroll its beginning away.
    const target = isJavaScript(view) ? start : start.with({ character: 0 });
    editor.revealRange(new vscode.Range(target, target), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  function update(): void {
    const leader = vscode.window.activeTextEditor;
    pending.cancel();
    pending = new vscode.CancellationTokenSource();
    for (const editor of vscode.window.visibleTextEditors) {
      const view = viewIn(editor);
      if (!view) continue;
      const follows = leader && viewIn(leader) && viewIn(leader) !== view && cacheOf(leader.document.uri) === cacheOf(editor.document.uri);
      if (follows) void follow(leader, editor, view, server.caller(pending.token), pending.token);
      else highlight(editor, []);
    }
  }

  return vscode.Disposable.from(
    expression,
    lines,
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isPage(document.uri) && update()),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => textEditor === vscode.window.activeTextEditor && update()),
  );
}
