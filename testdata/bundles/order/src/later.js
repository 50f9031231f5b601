import { add } from './counter.js';

console.log('later');

export default function () {
  add();
  return 'from a chunk';
}
