// The commands that end in a jump.
import * as vscode from 'vscode';
import type { Location, Position } from 'vscode-languageclient';
import type { ActivePage } from './active';
import { searchLimit } from './protocol';
import type { Server } from './server';
import { counted, grouped, inert, parseOffset } from './text';

export async function reveal({ uri, range: { start } }: Location): Promise<void> {
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  // A cache and its source often stand side by side: use the column that shows this page already.
  const page = vscode.Uri.parse(uri);
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === page.toString());
  await vscode.window.showTextDocument(page, { selection, viewColumn: visible?.viewColumn });
}

function cursor(): [vscode.Uri, Position] {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('Put the cursor in an editor first.');
  const { line, character } = editor.selection.active;
  return [editor.document.uri, { line, character }];
}

export function navigationCommands(server: Server, active: ActivePage) {
  const turn = (page: 'next' | 'previous') => async () => {
    const location = await server.call('page', active.require(), page);
    if (location) await reveal(location);
    else vscode.window.setStatusBarMessage(`There is no ${page} page.`, 3000);
  };

  return {
    reveal,
    nextPage: turn('next'),
    previousPage: turn('previous'),

    async toggleView() {
      const location = active.focused ? await server.call('switchView', ...cursor()) : await server.call('view', active.require(), 'code');
      await reveal(location);
    },

    async goToBytecode() {
      await reveal(await server.call('fromSource', ...cursor()));
    },

    async goToOffset() {
      const page = active.require();
      const text = await vscode.window.showInputBox({
        prompt: 'Offset in hexadecimal, from the start of the V8 header',
        placeHolder: '1a4',
        validateInput: (value) => (parseOffset(value) === undefined ? 'Enter up to eight hexadecimal digits.' : undefined),
      });
      const offset = parseOffset(text ?? '');
      if (offset !== undefined) await reveal(await server.call('locate', page, offset));
    },

    async searchCache() {
      const page = active.require();
      const editor = vscode.window.activeTextEditor;
      const value = editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : '';
      const text = await vscode.window.showInputBox({ prompt: 'Text to find on all pages of this view', value });
      if (!text) return;
      const hits = await server.call('search', page, text);
      if (hits.length === 0) return void vscode.window.showInformationMessage(inert(`No line of this view holds “${text}”.`));
      const title = hits.length < searchLimit ? counted(hits.length, 'line') : `The first ${grouped(searchLimit)} lines`;
      // The bars that show nesting would push the match out of sight.
      const items = hits.map((hit) => ({ label: inert(hit.text.replace(/(│ )+/, '').trim()), location: hit.location }));
      const picked = await vscode.window.showQuickPick(items, { title, placeHolder: 'Type to narrow the list' });
      if (picked) await reveal(picked.location);
    },
  };
}
