// Stands in for the vscode module: one editor, whose window is a queue of messages away. Columns are left out.
import { setImmediate as turn } from 'node:timers/promises';

export class Position {
  constructor(line) {
    this.line = line;
  }
}

export class Range {
  constructor(start, end) {
    Object.assign(this, { start, end });
  }
}

const screenFrom = (line) => new Range({ line }, { line: line + 40 });

export class Selection {
  constructor(anchor, active) {
    Object.assign(this, { anchor, active });
  }

  isEqual = (other) => other.active.line === this.active.line;
}

export class TabInputText {}
export class TabInputTextDiff {}
export const TextEditorRevealType = { InCenter: 1 };
export const TextEditorSelectionChangeKind = { Keyboard: 1, Mouse: 2, Command: 3 };
export const Disposable = { from: () => undefined };

const on = {};
const toWindow = [];
const toExtension = [];
const selectionAt = (line) => new Selection({ line }, { line });
let selection = selectionAt(0);

const document = {
  uri: { scheme: 'jscls', path: '/a.jsc/a.stream.jscls', toString: () => 'jscls:/a.jsc/a.stream.jscls' },
  version: 1,
  lineCount: 1,
  text: '',
  getText: () => document.text,
  validatePosition: ({ line }) => ({ line: Math.min(line, document.lineCount - 1) }),
};

const editor = {
  viewColumn: 1,
  document,
  visibleRanges: [screenFrom(0)],
  revealRange: ({ start }) => toWindow.push(() => screen.scrollTo(start.line)),
  get selection() {
    return selection;
  },
  set selection(wanted) {
    selection = wanted;
    toWindow.push(() => screen.moveTo(wanted.active.line, TextEditorSelectionChangeKind.Command));
  },
};

export const window = {
  visibleTextEditors: [editor],
  tabGroups: { all: [{ tabs: [{ input: Object.assign(new TabInputText(), { uri: document.uri }) }] }] },
  onDidChangeVisibleTextEditors: (listener) => (on.visible = listener),
  onDidChangeTextEditorSelection: (listener) => (on.selection = listener),
  onDidChangeTextEditorVisibleRanges: (listener) => (on.scroll = listener),
};
export const workspace = { onDidChangeTextDocument: (listener) => (on.text = listener) };
export const commands = { executeCommand: () => new Promise((resolve) => toWindow.push(() => toExtension.push(resolve))) };

/** Hides the tab or brings it to the front, where VS Code shows it with the numbers that it had. */
export function setVisible(isVisible) {
  window.visibleTextEditors = isVisible ? [editor] : [];
  on.visible(window.visibleTextEditors);
}

/** The window's side, which is what the user sees. */
export const screen = {
  lineCount: 1,
  cursor: 0,
  top: 0,

  moveTo(wanted, kind) {
    const line = Math.min(wanted, this.lineCount - 1);
    if (line === this.cursor) return;
    this.cursor = line;
    toExtension.push(() => {
      selection = selectionAt(line);
      on.selection({ textEditor: editor, kind });
    });
  },

  scrollTo(wanted) {
    const line = (this.top = Math.min(wanted, this.lineCount - 1));
    toExtension.push(() => {
      editor.visibleRanges = [screenFrom(line)];
      on.scroll({ textEditor: editor });
    });
  },

  /** As VS Code does it: the text is reported first, and then the cursor at the end of the edit. */
  replaceText(text, editEnd = Infinity) {
    const lineCount = (this.lineCount = text.split('\n').length);
    toExtension.push(() => {
      Object.assign(document, { text, lineCount, version: document.version + 1 });
      on.text({ document, contentChanges: [{}] });
    });
    this.moveTo(editEnd);
    this.scrollTo(this.top);
  },
};

/** Lets some messages arrive, or all. */
export async function deliver(count = Infinity) {
  for (; count > 0 && toExtension.length + toWindow.length > 0; count--) {
    (toExtension.shift() ?? toWindow.shift())();
    await turn();
  }
}

export { URI as Uri } from 'vscode-uri';
