// The commands that change the user's names and comments.
import * as vscode from 'vscode';
import type { ActivePage } from './active';
import { cursor } from './navigation';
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

export function noteCommands(server: Server, active: ActivePage) {
  return {
    async rename() {
      const place = cursor();
      const name = await server.nameAt(...place);
      await askAndSave(`Your name for ${name || 'this'}, or nothing to remove yours`, name, (text) => server.call('rename', ...place, text));
    },

    async comment() {
      const place = cursor();
      // The box holds one line, and a comment from the notes file may have several.
      const comment = (await server.call('commentAt', ...place)).replaceAll('\n', ' ⏎ ');
      const save = (text: string) => server.call('comment', ...place, text.replace(/ ?⏎ ?/g, '\n'));
      await askAndSave('Your comment on this statement or function, or nothing to remove it', comment, save);
    },

    async removeNote({ note }: Row) {
      if (note !== undefined) await server.call('removeNote', active.require(), note);
    },
  };
}
