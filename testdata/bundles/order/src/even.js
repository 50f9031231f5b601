import { isOdd } from './odd.js';

console.log('even');

export function isEven(number) {
  return number === 0 || isOdd(number - 1);
}
