// Keeps the cursor and the scroll position of a page through new text.
import * as vscode from 'vscode';
import { lineMover } from './lines';
import { editorsOf, openPages } from './tabs';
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

/** The same code in another text. A cursor that is on screen stays as high on it. */
function moved({ selection, onScreen }: Place, oldText: string | undefined, newText: string): Place {
  const move = lineMover(oldText ?? newText, newText);
  const distance = (line: number) => move(line) - line;
  const down = ({ line, character }: vscode.Position, lines: number) => new vscode.Position(Math.max(line + lines, 0), character);
  const cursorMoves = distance(selection.active.line);
  const showsCursor = !onScreen || (onScreen.start.line <= selection.active.line && selection.active.line <= onScreen.end.line);
  const screenMoves = showsCursor ? cursorMoves : distance(onScreen.start.line);
  return {
    selection: new vscode.Selection(down(selection.anchor, cursorMoves), down(selection.active, cursorMoves)),
    onScreen: onScreen && new vscode.Range(down(onScreen.start, screenMoves), down(onScreen.end, screenMoves)),
  };
}

/** Messages keep their order, so after this the window has done what it was told, and has reported what it did. */
function catchUpWithWindow(): Thenable<unknown> {
  return vscode.commands.executeCommand('noop');
}

/** Where the user last was in a tab. */
interface Mark {
  place: Place;
  /** The text that the place is in. One from before a reload has none. */
  text?: string;
  /** Set while new text, and not the user, moves the cursor. It has where the cursor is being put back. */
  held?: { wanted?: vscode.Selection };
  /** The cursor as the tab last showed it, and will again when it comes to the front. */
  shown?: vscode.Selection;
}

/** The cursor's line and column, and the first and last lines on screen. */
type StoredPlaces = Record<string, [number, number, number, number]>;

const storeKey = 'places';
const keyOf = ({ viewColumn, document }: vscode.TextEditor) => `${viewColumn} ${document.uri.toString()}`;

/**
 * New text would move the cursor to the end of what changed, and a short page (a file half written) would take it to
 * the top for good. It stays with its code instead, waiting if need be for a text that is long enough.
 */
export class Places implements vscode.Disposable {
  private readonly marks = new Map<string, Mark>();
  private readonly texts = new WeakMap<vscode.TextDocument, string>();
  private readonly settling = new Set<Promise<void>>();
  private readonly listeners: vscode.Disposable;
  private saving: NodeJS.Timeout | undefined;

  constructor(private readonly store: vscode.Memento) {
    for (const [key, [line, character, top, bottom]] of Object.entries(store.get<StoredPlaces>(storeKey, {}))) {
      const cursor = new vscode.Position(line, character);
      const onScreen = new vscode.Range(new vscode.Position(top, 0), new vscode.Position(bottom, 0));
      const selection = new vscode.Selection(cursor, cursor);
      this.marks.set(key, { place: { selection, onScreen }, shown: selection, held: {} });
    }
    let visible = new Set<vscode.TextEditor>();
    const greet = (editors: readonly vscode.TextEditor[]) => {
      for (const editor of editors) if (!visible.has(editor) && isPage(editor.document.uri)) this.track(this.onShown(editor));
      visible = new Set(editors);
    };
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(greet),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => this.onMove(textEditor, kind)),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.onMove(textEditor)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (!isPage(document.uri) || contentChanges.length === 0) return;
        this.texts.delete(document);
        for (const editor of editorsOf(document.uri)) this.track(this.keep(editor));
      }),
    );
    greet(vscode.window.visibleTextEditors);
  }

  /** Waits until every cursor that new text has moved is back. */
  async settled(): Promise<void> {
    while (this.settling.size > 0) await Promise.all(this.settling);
  }

  dispose(): void {
    clearTimeout(this.saving);
    this.listeners.dispose();
  }

  private track(work: Promise<void>): void {
    const tracked = work.finally(() => this.settling.delete(tracked));
    this.settling.add(tracked);
  }

  private textOf(document: vscode.TextDocument): string {
    const text = this.texts.get(document) ?? document.getText();
    this.texts.set(document, text);
    return text;
  }

  private mark(editor: vscode.TextEditor): void {
    this.marks.set(keyOf(editor), { place: placeIn(editor), text: this.textOf(editor.document), shown: editor.selection });
    clearTimeout(this.saving);
    this.saving = setTimeout(() => this.save(), 100);
  }

  private save(): void {
    const open = new Set(openPages().map(String));
    const stored: StoredPlaces = {};
    for (const [key, { place }] of this.marks) {
      const { active } = place.selection;
      const { start, end } = place.onScreen ?? place.selection;
      if (open.has(key.slice(key.indexOf(' ') + 1))) stored[key] = [active.line, active.character, start.line, end.line];
      else this.marks.delete(key);
    }
    void this.store.update(storeKey, stored);
  }

  private onMove(editor: vscode.TextEditor, kind?: vscode.TextEditorSelectionChangeKind): void {
    if (!isPage(editor.document.uri)) return;
    const mark = this.marks.get(keyOf(editor));
    if (!mark) return this.mark(editor);
    if (!mark.held) return mark.text === this.textOf(editor.document) ? this.mark(editor) : undefined;
    // A move that new text causes has no kind. Our own has that of a command, as a jump does.
    const { wanted } = mark.held;
    if (kind && wanted && !nearestIn(editor.document, wanted).isEqual(editor.selection)) this.mark(editor);
    else if (wanted) mark.shown = editor.selection;
  }

  /** A tab comes back with the cursor at its old numbers, unless a jump has brought it to the front. */
  private async onShown(editor: vscode.TextEditor): Promise<void> {
    const mark = this.marks.get(keyOf(editor));
    if (!mark || (!mark.held && mark.text === this.textOf(editor.document))) return this.mark(editor);
    mark.held = {};
    await catchUpWithWindow();
    if (mark.shown && nearestIn(editor.document, mark.shown).isEqual(editor.selection)) await this.keep(editor);
    else this.mark(editor);
  }

  private async keep(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    const { version, lineCount } = document;
    const mark = this.marks.get(keyOf(editor));
    if (!mark) return;
    // VS Code reports a new text before the moves that it causes.
    const place = moved(mark.place, mark.text, this.textOf(document));
    const held = (mark.held = { wanted: place.selection });
    const isOvertaken = () => document.version !== version || this.marks.get(keyOf(editor))?.held !== held;
    await catchUpWithWindow();
    if (isOvertaken()) return;
    const hasRoom = Math.max(place.selection.active.line, place.onScreen?.start.line ?? 0) < lineCount;
    const top = new vscode.Position(0, 0);
    returnTo(editor, hasRoom ? place : { ...place, onScreen: new vscode.Range(top, top) });
    mark.shown = editor.selection;
    await catchUpWithWindow();
    if (hasRoom && !isOvertaken()) this.mark(editor);
  }
}
