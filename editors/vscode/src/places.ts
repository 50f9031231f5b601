// Keeps the cursor and the scroll position of a page through new text.
import * as vscode from 'vscode';
import { editorsOf } from './tabs';
import { isPage } from './uris';

interface Place {
  selection: vscode.Selection;
  onScreen: vscode.Range | undefined;
}

export function placeIn({ selection, visibleRanges }: vscode.TextEditor): Place {
  return { selection, onScreen: visibleRanges[0] };
}

function nearestIn(document: vscode.TextDocument, { anchor, active }: vscode.Selection): vscode.Selection {
  return new vscode.Selection(document.validatePosition(anchor), document.validatePosition(active));
}

export function returnTo(editor: vscode.TextEditor, { selection, onScreen }: Place): void {
  const nearest = nearestIn(editor.document, selection);
  if (!nearest.isEqual(editor.selection)) editor.selection = nearest;
  if (onScreen?.start.line !== editor.visibleRanges[0]?.start.line) {
    editor.revealRange(onScreen ?? nearest, vscode.TextEditorRevealType.InCenter);
  }
}

/** Messages keep their order, so after this the window has done what it was told, and has reported what it did. */
function catchUpWithWindow(): Thenable<unknown> {
  return vscode.commands.executeCommand('noop');
}

/**
 * New text would move the cursor by the characters that changed, and a short page (a file half written) would take
 * it to the top for good. It keeps its line and column instead, waiting if need be for a text that is long enough.
 */
export function keepPlaces(): vscode.Disposable {
  const held = new WeakMap<vscode.TextEditor, Place>();

  async function keep(editor: vscode.TextEditor): Promise<void> {
    const { version, lineCount } = editor.document;
    // VS Code reports a new text before the moves that it causes. The server's notice of it may come later still.
    const place = held.get(editor) ?? placeIn(editor);
    held.set(editor, place);
    const isOvertaken = () => editor.document.version !== version || held.get(editor) !== place;
    await catchUpWithWindow();
    if (isOvertaken()) return;
    const hasRoom = Math.max(place.selection.active.line, place.onScreen?.start.line ?? 0) < lineCount;
    returnTo(editor, hasRoom ? place : { ...place, onScreen: new vscode.Range(0, 0, 0, 0) });
    await catchUpWithWindow();
    if (hasRoom && !isOvertaken()) held.delete(editor);
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (isPage(document.uri) && contentChanges.length > 0) for (const editor of editorsOf(document.uri)) void keep(editor);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: editor, kind }) => {
      const place = held.get(editor);
      // A move that new text causes has no kind. Our own has that of a command, as a jump does.
      if (place && kind && !nearestIn(editor.document, place.selection).isEqual(editor.selection)) held.delete(editor);
    }),
  );
}
