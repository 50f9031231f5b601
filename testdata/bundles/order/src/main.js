// What a split must keep: the order of effects, cycles, lazy initialisation and live bindings.
import './first.js';
import { count, add } from './counter.js';
import * as counter from './counter.js';
import legacy from './legacy.cjs';
import { isEven } from './even.js';
import settings from './settings.json';
import { basename } from 'path';

console.log('main', count, settings.window.title, settings.plugins);
add();
console.log(count, counter.count, Object.keys(counter).sort(), isEven(10), basename('a/b'));
console.log(legacy.name, legacy.partner());
console.log(legacy.heavy().calls, legacy.heavy().calls);
console.log(legacy.flaky(), legacy.optional);
import('./later.js').then((later) => console.log(later.default(), count));
console.log('end of main');
