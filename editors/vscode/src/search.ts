// The commands that list places to pick from.
import * as vscode from 'vscode';
import type { Location } from 'vscode-languageclient';
import type { ActivePage } from './active';
import type { ActiveApp } from './app';
import { selectedWords } from './dialogs';
import { cursor, reveal, select } from './navigation';
import { type Hit, searchLimit, type Unread } from './protocol';
import type { Server } from './server';
import { counted, grouped, inert } from './text';

interface Choice {
  label: string;
  description: string;
  location: Location | null;
}

async function pickPlace(title: string, choices: Choice[], go = reveal): Promise<void> {
  const items = choices.map(({ label, description, location }) => ({ label: inert(label), description: inert(description), location }));
  const picked = await vscode.window.showQuickPick(items, { title, placeHolder: 'Type to narrow the list', matchOnDescription: true });
  if (picked?.location) await go(picked.location);
}

/** What was not read comes last in the list, and its title owns up to it. */
async function pickHit(rows: (Hit | Unread)[], noun: string, ifNone: string): Promise<void> {
  if (rows.length === 0) return void vscode.window.showInformationMessage(inert(ifNone));
  const hits = rows.filter((row): row is Hit => !('problem' in row));
  const unread = rows.filter((row): row is Unread => 'problem' in row).map(({ path, problem, location }) => ({ label: `Not searched: ${path}`, description: problem, location }));
  const count = hits.length === searchLimit ? `The first ${grouped(searchLimit)} ${noun}s` : counted(hits.length, noun);
  const choices = hits.map(({ excerpt, function: owner, path, location }) => ({
    // The bars that show nesting would push the match out of sight.
    label: excerpt.replace(/(│ )+/, '').trim().replace(/ {3,}/g, '  '),
    description: [owner, path].filter(Boolean).join(' · '),
    location,
  }));
  await pickPlace(unread.length > 0 ? `${count}, and not all could be searched` : count, [...choices, ...unread]);
}

export function searchCommands(server: Server, active: ActivePage, app: ActiveApp) {
  return {
    async searchCache() {
      const page = active.require();
      const text = await vscode.window.showInputBox({ prompt: 'Text to find on all pages of this view', value: selectedWords() });
      if (!text) return;
      const hits = await server.withProgress('Searching', (call) => call('search', page, text));
      await pickHit(hits, 'line', `No line of this view holds “${text}”.`);
    },

    async searchApp() {
      const root = app.require();
      // The bytecode of an obfuscated cache has its strings encoded, so only who reads bytecode searches that.
      const current = active.shown?.info.view;
      const view = current === 'code' || current === 'plain' ? 'code' : 'javascript';
      const scope = `the ${view === 'code' ? 'code of' : 'JavaScript of packed scripts and'} all caches in ${app.name}`;
      const text = await vscode.window.showInputBox({ prompt: inert(`Text to find in ${scope}`), value: selectedWords() });
      if (!text) return;
      const hits = await server.withProgress('Searching', (call) => call('searchAll', root, text, view, true));
      await pickHit(hits, 'line', `“${text}” is not in ${scope}.`);
    },

    async listReferences() {
      await pickHit(await server.call('references', ...cursor()), 'reference', 'Nothing refers to this.');
    },

    async where() {
      const page = active.require();
      const editor = vscode.window.activeTextEditor;
      // A trace that is selected in a log needs no typing. The box holds one line.
      const value = editor && !active.focused ? editor.document.getText(editor.selection).replace(/\s+/g, ' ').trim() : '';
      const prompt = 'A line and column from a stack trace, or the whole trace';
      const trace = await vscode.window.showInputBox({ prompt, placeHolder: 'evalmachine.<anonymous>:1:152', value });
      if (!trace) return;
      const frames = await server.call('where', page, trace);
      const [first] = frames;
      if (!first) throw new Error('No position in that text is in this app.');
      // Selected, since `a.b` and `a.b.c` begin at the same place.
      if (frames.length === 1 && first.exact && first.depth === 0) return select(first.location);
      const choices = frames.map(({ text, function: owner, position, depth, path, exact, location }) => ({
        label: text,
        description: [depth === 0 ? 'top frame' : `caller ${depth}`, owner, path, exact ? position : `only the nearest to ${position}, which may be from another build`]
          .filter(Boolean)
          .join(' · '),
        location,
      }));
      await pickPlace(counted(frames.length, 'frame'), choices, select);
    },
  };
}
