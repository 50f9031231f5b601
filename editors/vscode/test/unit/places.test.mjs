import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Places } from '../../src/places';
import { deliver, screen, setVisible, TextEditorSelectionChangeKind } from './vscode.mjs';

const lines = (count, word = 'line') => Array.from({ length: count }, (_, line) => `${word} ${line}`).join('\n');
const [long, short] = [lines(900), lines(2, 'error')];
const storeOf = (stored) => ({ get: () => stored, update: () => undefined });
const place = () => [screen.cursor, screen.top];

async function show(text, messages) {
  screen.replaceText(text);
  await deliver(messages);
}

async function startAt(cursor, top) {
  new Places(storeOf({}));
  await show(long);
  screen.moveTo(cursor, TextEditorSelectionChangeKind.Keyboard);
  screen.scrollTo(top);
  await deliver();
}

test('the place is kept however soon one text follows another', async () => {
  for (let messages = 0; messages < 16; messages++) {
    await startAt(300, 280);
    await show(long, messages);
    await show(short);
    assert.equal(screen.top, 0, `after ${messages} messages`);
    await show(short, messages);
    await show(long);
    assert.deepEqual(place(), [300, 280], `after ${messages} messages`);
  }
});

test("the extension's own move is not taken for the user's", async () => {
  await startAt(300, 280);
  screen.replaceText(lines(100), 5);
  await deliver();
  assert.deepEqual(place(), [99, 0]);
  await show(long);
  assert.deepEqual(place(), [300, 280]);
});

test('a place is not kept once the user has left it', async () => {
  await startAt(300, 280);
  await show(long);
  screen.scrollTo(500);
  await show(long);
  assert.deepEqual(place(), [300, 500]);

  await show(short);
  screen.moveTo(0, TextEditorSelectionChangeKind.Command);
  await show(long);
  assert.deepEqual(place(), [0, 0]);
});

test('the cursor stays with its code when lines are added above, also in a tab that is behind another', async () => {
  await startAt(300, 280);
  await show(`${lines(7, 'added')}\n${long}`);
  assert.deepEqual(place(), [307, 287]);

  setVisible(false);
  screen.replaceText(long, 307);
  await deliver();
  setVisible(true);
  await deliver();
  assert.deepEqual(place(), [300, 280]);
});

test('the place outlasts a switch of tabs while the text is short', async () => {
  await startAt(300, 280);
  await show(short);
  for (const isVisible of [false, true]) setVisible(isVisible);
  await deliver();
  await show(long);
  assert.deepEqual(place(), [300, 280]);
});

test('a stored place waits for a text that has it', async () => {
  await startAt(300, 280);
  await show(short);
  new Places(storeOf({ '1 jscls:/a.jsc/a.stream.jscls': [500, 0, 490, 530] }));
  await deliver();
  await show(long);
  assert.deepEqual(place(), [500, 490]);
});
