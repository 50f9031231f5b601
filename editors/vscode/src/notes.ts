// The commands that change the user's names and comments.
import * as vscode from 'vscode';
import type { Position } from 'vscode-languageclient';
import type { ActivePage } from './active';
import { cursor } from './navigation';
import type { Places } from './places';
import type { Row } from './rows';
import type { Server } from './server';
import { inert, messageOf } from './text';

type Save = (text: string) => Promise<unknown>;

/** Keeps a box open until its text is saved, and shows the reason for as long as that fails, so nothing typed is lost. */
function saveFrom(box: vscode.InputBox | vscode.QuickPick<vscode.QuickPickItem>, save: () => Promise<unknown>, complain: (reason?: string) => void): Promise<void> {
  box.onDidChangeValue(() => complain());
  box.onDidAccept(async () => {
    if (box.busy) return;
    box.busy = true;
    try {
      await save();
      box.hide();
    } catch (error) {
      complain(messageOf(error));
    } finally {
      box.busy = false;
    }
  });
  box.show();
  return new Promise((resolve) => box.onDidHide(() => resolve(void box.dispose())));
}

function askAndSave(prompt: string, value: string, save: Save): Promise<void> {
  const box = Object.assign(vscode.window.createInputBox(), { prompt: inert(prompt), value });
  return saveFrom(box, () => save(box.value), (reason) => (box.validationMessage = reason));
}

/** What is typed is the first row, so Enter takes that unless the user goes down to another. */
function offerAndSave(prompt: string, value: string, suggestions: string[], save: Save): Promise<void> {
  const box = Object.assign(vscode.window.createQuickPick<vscode.QuickPickItem & { name: string }>(), { title: inert(prompt), value });
  const offer = () => {
    const others = suggestions.filter((name) => name !== box.value).map((name) => ({ label: name, name, description: 'made up', alwaysShow: true }));
    box.items = [{ label: inert(box.value) || 'Remove your name', name: box.value, alwaysShow: true }, ...others];
  };
  offer();
  box.onDidChangeValue(offer);
  // The rows follow the typing a moment later.
  const chosen = () => (box.selectedItems[0]?.description ? box.selectedItems[0].name : box.value);
  return saveFrom(box, () => save(chosen()), (reason) => (box.title = reason ?? inert(prompt)));
}

/** Resolves when a page has a new text, or after a while, since a note may change nothing on it. */
function nextText(page: vscode.Uri): Promise<void> {
  const patience = 1500;
  return new Promise((resolve) => {
    const done = () => resolve(void listener.dispose());
    const listener = vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.toString() === page.toString() && done());
    setTimeout(done, patience);
  });
}

export function noteCommands(server: Server, active: ActivePage, places: Places) {
  /** New text throws the cursor about for a moment, so a command neither begins nor ends in that moment. */
  async function steadyCursor(): Promise<[vscode.Uri, Position]> {
    await places.settled();
    return cursor();
  }

  async function shown(page: vscode.Uri, saving: Promise<unknown>): Promise<void> {
    await Promise.all([saving, nextText(page)]);
    await places.settled();
  }

  return {
    async rename() {
      const [page, position] = await steadyCursor();
      const { text: name, thing, suggestions } = await server.call('prepareName', page, position);
      const prompt = `Your name for ${name || 'this'}, or nothing to remove yours`;
      // A built-in may be a single space.
      const save = (text: string) => shown(page, server.call('rename', page, position, text.trim() || text, thing));
      await (suggestions.length > 0 ? offerAndSave(prompt, name, suggestions, save) : askAndSave(prompt, name, save));
    },

    async comment() {
      const [page, position] = await steadyCursor();
      const { text: comment, thing } = await server.call('prepareComment', page, position);
      // The box holds one line, and a comment from the notes file may have several.
      const save = (text: string) => shown(page, server.call('comment', page, position, text.replace(/ ?⏎ ?/g, '\n'), thing));
      await askAndSave('Your comment on this statement or function, or nothing to remove it', comment.replaceAll('\n', ' ⏎ '), save);
    },

    async reattachNote({ note }: Row) {
      if (!active.focused) throw new Error('Put the cursor on what the note belongs to first.');
      if (note !== undefined) await server.call('reattachNote', ...(await steadyCursor()), note);
    },

    async removeNote({ note, label, description }: Row) {
      const page = active.require();
      const question = inert(`Remove the note “${label}”? That cannot be undone.`);
      if (note !== undefined && (await vscode.window.showWarningMessage(question, { modal: true, detail: description }, 'Remove'))) {
        await server.call('removeNote', page, note);
      }
    },
  };
}
