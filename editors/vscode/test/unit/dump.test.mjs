import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { dumpArguments, dumpTo } from '../../src/dump';

/** Node stands in for jscls: `node dump …` runs the script of that name. */
function setUp(t, script) {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'jscls-dump-'));
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  const [cache, target] = [join(cwd, 'a; b.jsc'), join(cwd, 'out.txt')];
  fs.writeFileSync(join(cwd, 'dump'), script);
  fs.writeFileSync(cache, 'cache');
  return { target, dump: { executable: process.execPath, cwd, cache, view: 'code' } };
}

const read = (path) => fs.readFileSync(path, 'utf8');

test('an entry cannot pass for a flag', () => {
  const args = dumpArguments({ cache: 'c:\\a b.asar', view: 'code', entry: '--log=x', runtime: '' });
  assert.deepEqual(args, ['dump', '--view=code', '--entry=--log=x', '--', 'c:\\a b.asar']);
});

test('a damaged cache is exported as far as it goes', async (t) => {
  const { target, dump } = setUp(t, 'console.log(process.argv.at(-1)); console.error("cut short"); process.exitCode = 1');
  assert.equal(await dumpTo(target, dump), 'cut short');
  assert.equal(read(target), `${dump.cache}\n`);
});

test('a failure leaves the target as it was', async (t) => {
  const { target, dump } = setUp(t, 'console.log("half"); console.error("unreadable"); process.exitCode = 2');
  fs.writeFileSync(target, 'earlier');
  await assert.rejects(dumpTo(target, dump), /unreadable/);
  await assert.rejects(dumpTo(target, { ...dump, executable: join(dump.cwd, 'missing') }), /ENOENT/);
  assert.equal(read(target), 'earlier');
  assert.deepEqual(fs.readdirSync(dump.cwd).sort(), ['a; b.jsc', 'dump', 'out.txt']);
});

test('the cache is never written, by any name', async (t) => {
  const { target, dump } = setUp(t, 'console.log("listing")');
  await assert.rejects(dumpTo(dump.cache, dump), /the cache itself/);
  fs.symlinkSync(dump.cwd, join(dump.cwd, 'again'), 'junction');
  await assert.rejects(dumpTo(join(dump.cwd, 'again', 'a; b.jsc'), dump), /the cache itself/);
  fs.linkSync(dump.cache, target);
  await dumpTo(target, dump);
  assert.deepEqual([read(dump.cache), read(target)], ['cache', 'listing\n']);
});
