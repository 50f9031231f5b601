import assert from 'node:assert/strict';
import { test } from 'node:test';
import { keepPlaces } from '../../src/places';
import { deliver, screen, TextEditorSelectionChangeKind } from './vscode.mjs';

const [long, short] = [900, 2];
const place = () => [screen.cursor, screen.top];

async function show(lineCount, messages) {
  screen.replaceText(lineCount);
  await deliver(messages);
}

async function startAt(cursor, top) {
  keepPlaces();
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
  screen.replaceText(100, 5);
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
