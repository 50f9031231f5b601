// The commands that change the user's names and comments.
import * as vscode from 'vscode';
import type { Position } from 'vscode-languageclient';
import type { ActivePage } from './active';
import { cursor } from './navigation';
import type { Places } from './places';
import type { Row } from './rows';
import type { Server } from './server';
import { inert, messageOf } from './text';

/** Asks for a text and saves it. The box stays open with the reason for as long as saving fails, so nothing typed is lost. */
function askAndSave(prompt: string, value: string, save: (text: string) => Promise<unknown>): Promise<void> {
  const box = Object.assign(vscode.window.createInputBox(), { prompt: inert(prompt), value });
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  box.onDidAccept(async () => {
    if (box.busy) return;
    box.busy = true;
    try {
      await save(box.value.trim());
      box.hide();
    } catch (error) {
      box.validationMessage = messageOf(error);
    } finally {
      box.busy = false;
    }
  });
  box.show();
  return new Promise((resolve) => box.onDidHide(() => resolve(void box.dispose())));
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
      const name = await server.nameAt(page, position);
      const save = (text: string) => shown(page, server.call('rename', page, position, text));
      await askAndSave(`Your name for ${name || 'this'}, or nothing to remove yours`, name, save);
    },

    async comment() {
      const [page, position] = await steadyCursor();
      // The box holds one line, and a comment from the notes file may have several.
      const comment = (await server.call('commentAt', page, position)).replaceAll('\n', ' ⏎ ');
      const save = (text: string) => shown(page, server.call('comment', page, position, text.replace(/ ?⏎ ?/g, '\n')));
      await askAndSave('Your comment on this statement or function, or nothing to remove it', comment, save);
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
