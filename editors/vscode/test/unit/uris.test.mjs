import assert from 'node:assert/strict';
import { test } from 'node:test';
import { URI } from 'vscode-uri';
import { exportTarget, fileOf, folderOf, isCacheFile, isPage, nameOf } from '../../src/uris';

// fsPath has backslashes only on Windows itself.
const pathOf = (uri) => uri.fsPath.replaceAll('\\', '/');

for (const [kind, page, path] of [
  ['a POSIX path', 'jscls:/home/me/app.jsc/app.stream.jscls', '/home/me/app.jsc'],
  ['a drive letter', 'jscls:/C:/Apps/app.jsc/app.code-2.jscls', 'c:/Apps/app.jsc'],
  ['an escaped drive letter', 'jscls:/c%3A/Apps/app.jsc/app.code-2.jscls', 'c:/Apps/app.jsc'],
  ['a UNC share', 'jscls://host/share/app.jsc/app.stream.jscls', '//host/share/app.jsc'],
  ['spaces and accents', 'jscls:/my%20caf%C3%A9/APP.JSC/APP.stream.jscls', '/my café/APP.JSC'],
  ['characters that mean something in a URI', 'jscls:/a%23b%3Fc%2520/app.jsc/app.stream.jscls', '/a#b?c%20/app.jsc'],
  ['an entry and a position', 'jscls:/x/app.asar/main.entry-3.code.jscls#L7', '/x/app.asar'],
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

test('names, folders and exports stay on the same share', () => {
  const page = URI.parse('jscls://host/share/my.app.jsc/my.app.code.jscls');
  assert.equal(nameOf(page), 'my.app.jsc');
  assert.equal(folderOf(page).toString(), 'file://host/share');
  assert.equal(exportTarget(page, 'code').toString(), 'file://host/share/my.app.code.txt');
});

test('only a .jsc on disk is a cache by its name, and only a .jscls of ours a page', () => {
  const uris = ['file:///c%3A/A.JSC', 'file:///a.jsc', 'file:///a.jsconfig', 'git:/a.jsc', 'jscls:/a.jsc', 'file:///a.jscls'].map((uri) => URI.parse(uri));
  assert.deepEqual(uris.map(isCacheFile), [true, true, false, false, false, false]);
  assert.ok(!uris.some(isPage));
});
