// The commands that end in a jump.
import * as vscode from 'vscode';
import type { Location, Position, Range } from 'vscode-languageclient';
import type { ActivePage } from './active';
import { isJavaScript, type WantedView } from './protocol';
import type { Row } from './rows';
import type { Server } from './server';
import { editorsOf } from './tabs';
import { parseOffset } from './text';
import { viewOf } from './uris';

export function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export async function select({ uri, range }: Location, elsewhere?: vscode.ViewColumn): Promise<void> {
  // Two views, or a cache and its source, often stand side by side: use the column that shows this page already.
  const page = vscode.Uri.parse(uri);
  const viewColumn = editorsOf(page)[0]?.viewColumn ?? elsewhere;
  await vscode.window.showTextDocument(page, { selection: rangeOf(range), viewColumn });
}

export function reveal({ uri, range: { start } }: Location, elsewhere?: vscode.ViewColumn): Promise<void> {
  return select({ uri, range: { start, end: start } }, elsewhere);
}

export function cursor(editor = vscode.window.activeTextEditor): [vscode.Uri, Position] {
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

  /** The thing at the cursor in another view, or else that view's beginning. */
  const placeIn = (view: WantedView) => (active.focused ? server.call('switchView', ...cursor(), view) : server.call('view', active.require(), view));

  return {
    reveal: (location: Location) => reveal(location),
    nextPage: turn('next'),
    previousPage: turn('previous'),
    goToBytes: async () => reveal(await placeIn('stream')),
    goToJavaScript: async () => reveal(await placeIn(active.form)),
    toggleForm: async () => reveal(await placeIn(viewOf(active.require()) === 'restored' ? 'js' : 'restored')),

    async toggleView() {
      await reveal(await (active.focused ? server.call('switchView', ...cursor()) : placeIn('code')));
    },

    async functionAsJavaScript({ location }: Row) {
      if (!location) return;
      const page = vscode.Uri.parse(location.uri);
      await reveal(isJavaScript(viewOf(page)) ? location : await server.call('switchView', page, location.range.start, active.form));
    },

    async sideBySide() {
      await reveal(await placeIn(isJavaScript(viewOf(active.require())) ? 'code' : active.form), vscode.ViewColumn.Beside);
    },

    async goToBytecode() {
      if (active.focused) return reveal(await placeIn('code'));
      const source = vscode.window.activeTextEditor?.document;
      await reveal(await server.call('fromSource', ...cursor(), ...(source?.isDirty ? [source.getText()] : [])));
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
  };
}
