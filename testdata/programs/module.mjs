import fallback, { readFile, writeFile as save } from 'storage';
import * as paths from 'paths';
import 'side-effect';

export * from 'everything';
export * as tools from 'tools';
export { helper, other as renamed } from 'helpers';

export const version = '1.0';
export let loads = 0;
let hidden = 'private to the module';

export async function load(name) {
  loads += 1;
  hidden = name;
  return readFile(paths.join(import.meta.url, name)) || fallback;
}

export default class Store {
  put(value) {
    return () => save(hidden, value, version);
  }
}

const settings = await load('settings.json');
export { settings, settings as config };
export const plugin = await import('plugin');
