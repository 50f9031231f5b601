// A few of the sample app's packages, beside code of its own that is like theirs.
import ms from 'ms';
import satisfies from 'semver/functions/satisfies.js';
import { parseHeaders } from './headers.js';
import buildURL from 'axios/unsafe/helpers/buildURL.js';

const TYPES = { css: 'text/css', gif: 'image/gif', html: 'text/html', jpeg: 'image/jpeg', pdf: 'application/pdf', png: 'image/png' };

function isObject(value) {
  return value !== null && typeof value === 'object';
}

export function describeUpdate(version) {
  return satisfies(version, '^2.1') ? `ready in ${ms(90000, { long: true })}` : 'incompatible release';
}

console.log(describeUpdate('2.4.0'), describeUpdate('3.0.0'), TYPES.png, isObject(TYPES));
console.log(buildURL('/notes', { tag: ['a b', 'c'] }), parseHeaders('Accept: text/plain'));
