import assert from 'node:assert/strict';
import { test } from 'node:test';
import { URI } from 'vscode-uri';
import { afterRenaming, cacheOf, fileOf, folderOf, isCacheFile, isPage, nameOf, viewOf } from '../../src/uris';

// fsPath has backslashes only on Windows itself.
const pathOf = (uri) => uri.fsPath.replaceAll('\\', '/');

for (const [kind, page, path] of [
  ['a POSIX path', 'jscls:/home/me/app.jsc/app.stream.jscls', '/home/me/app.jsc'],
  ['a drive letter', 'jscls:/C:/Apps/app.jsc/app.code-2.jscls', 'c:/Apps/app.jsc'],
  ['an escaped drive letter', 'jscls:/c%3A/Apps/app.jsc/app.code-2.jscls', 'c:/Apps/app.jsc'],
  ['a UNC share', 'jscls://host/share/app.jsc/app.stream.jscls', '//host/share/app.jsc'],
  ['spaces and accents', 'jscls:/my%20caf%C3%A9/APP.JSC/APP.stream.jscls', '/my café/APP.JSC'],
  ['characters that mean something in a URI', 'jscls:/a%23b%3Fc%2520/app.jsc/app.stream.jscls', '/a#b?c%20/app.jsc'],
  ['an entry and a position', 'jscls:/x/app.asar/main.id-1a.code-2.jscls#L7', '/x/app.asar'],
  ['an entry whose name is spelt out', 'jscls:/x/app.asar/main/index.jsc/index.id-1a-2.code.jscls', '/x/app.asar'],
]) {
  test(`a page leads to its file: ${kind}`, () => {
    const file = fileOf(URI.parse(page));
    assert.ok(isPage(URI.parse(page)));
    assert.deepEqual([file.scheme, pathOf(file), file.fragment], ['file', path, '']);
    assert.equal(fileOf(file), file);
  });
}

test('both spellings of a drive give one key', () => {
  const keys = ['jscls:/C:/a.jsc/a.code.jscls', 'jscls:/c%3A/a.jsc/a.stream.jscls', 'file:///C:/a.jsc'].map((uri) => fileOf(URI.parse(uri)).toString());
  assert.deepEqual(keys, Array(3).fill('file:///c%3A/a.jsc'));
});

test('names and folders stay on the same share', () => {
  const page = URI.parse('jscls://host/share/my.app.jsc/my.app.code.jscls');
  assert.equal(nameOf(page), 'my.app.jsc');
  assert.equal(folderOf(page).toString(), 'file://host/share');
});

test('only a .jsc, .cjsc or .asar on disk is a cache by its name, and only a .jscls of ours a page', () => {
  const uris = ['file:///c%3A/A.JSC', 'file:///a.cjsc', 'file:///a.asar', 'file:///a.jsconfig', 'git:/a.jsc', 'jscls:/a.jsc', 'file:///a.jscls'].map((uri) => URI.parse(uri));
  assert.deepEqual(uris.map(isCacheFile), [true, true, true, false, false, false, false]);
  assert.ok(!uris.some(isPage));
});

test('the pages of one entry share a key, whatever their view', () => {
  const names = ['main.id-1a.js.jscls', 'main.id-1a.code-12.jscls', 'main.id-2b.js.jscls', 'app.stream.jscls'];
  const pages = names.map((name) => URI.parse(`jscls:/x.id-9/app.asar/${name}`));
  assert.deepEqual(pages.map(viewOf), ['js', 'code', 'js', 'stream']);
  const keys = pages.map(cacheOf);
  assert.deepEqual(keys.map((key) => keys.indexOf(key)), [0, 0, 2, 3]);
});

test('a page moves with its file or a folder above it, and not with a name that merely begins alike', () => {
  const moved = (uri, from, to) => afterRenaming(URI.parse(uri), [{ oldUri: URI.parse(from), newUri: URI.parse(to) }])?.toString();
  assert.equal(moved('jscls:/d/a.jsc/a.js.jscls', 'file:///d/a.jsc', 'file:///d/b.jsc'), 'jscls:/d/b.jsc/a.js.jscls');
  assert.equal(moved('file:///C:/caf%C3%A9/a.jsc', 'file:///c%3A/caf%C3%A9', 'file:///c%3A/x y'), 'file:///c%3A/x%20y/a.jsc');
  assert.equal(moved('file:///dist2/a.jsc', 'file:///dist', 'file:///out'), undefined);
});
