// The stores are as the releases wrote them: f8bc199 with an entry's number, and cd01801 with its id.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { URI } from 'vscode-uri';
import { Choices } from '../../src/choices';

const archive = 'file:///app.asar';
const pageOf = (name) => `jscls:/app.asar/${name}.jsc/${name}.id-${name}-1.stream.jscls`;

async function replayed(stored, entries) {
  const sent = [];
  const entryOf = (page) => /id-([a-z]+)/.exec(page.path)?.[1];
  const server = {
    onDidStart: () => undefined,
    entriesOf: async () => entries.map((name) => URI.parse(pageOf(name))),
    call: async (name, page, path) => (name === 'info' ? { view: entryOf(page) ? 'stream' : 'index', entry: `${entryOf(page)}.jsc` } : sent.push([name, entryOf(page), path])),
  };
  const store = {
    keys: () => Object.keys(stored).filter((key) => stored[key]),
    get: (key) => stored[key],
    update: async (key, value) => (stored[key] = value),
  };
  await new Choices(server, store).restore(URI.parse(archive));
  return { sent, keys: store.keys() };
}

const numbered = () => ({ [`setRuntime ${archive}`]: { page: 'jscls:/app.asar/main.entry-2.code.jscls', path: '/node' } });

test('a choice on a numbered entry goes to that entry, also after repacking', async () => {
  for (const entries of [['other', 'main'], ['main', 'other']]) {
    assert.deepEqual(await replayed(numbered(), entries), { sent: [['setRuntime', 'main', '/node']], keys: [`setRuntime ${archive} main.jsc`] });
  }
});

test('it is kept, and given to no other, while its entry is gone', async () => {
  assert.deepEqual(await replayed(numbered(), ['one', 'other']), { sent: [], keys: [`setRuntime ${archive}`] });
});

test("a choice under an entry's id is sent as it is", async () => {
  const key = `setSource ${archive} main.jsc`;
  const stored = { [key]: { page: 'jscls:/app.asar/main.id-main.js.jscls', path: '/main.js' }, places: {} };
  assert.deepEqual(await replayed(stored, []), { sent: [['setSource', 'main', '/main.js']], keys: [key, 'places'] });
});
