import { isEven } from './even.js';

console.log('odd', typeof isEven);

export function isOdd(number) {
  return number !== 0 && isEven(number - 1);
}
