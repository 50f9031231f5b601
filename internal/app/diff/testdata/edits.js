/* global input, fs, v8, vm -- given by nodetest.Run */
// The body of a function that edits_test.go runs. It makes seeded edits of one token each, which
// keep the source's length, so that an edit that V8 drops leaves the same cache.
const builtIn = process.binding('natives');
const acorn = {};
new Function('exports', 'module', builtIn['internal/deps/acorn/acorn/dist/acorn'])(acorn, {});
const source = builtIn[input.library] ?? fs.readFileSync(input.library, 'utf8');
const { wrap, wrapper } = require('module');

const operators = { '===': '!==', '!==': '===', '==': '!=', '!=': '==', '<': '>', '>': '<', '<=': '>=', '>=': '<=', '+': '-', '-': '+', '*': '/', '&&': '||', '||': '&&', '+=': '-=', '-=': '+=', '++': '--', '--': '++' };
const sorts = { literal: [], operator: [], key: [], flag: [] };
const otherLetter = (letter) => (letter === 'q' ? 'z' : 'q');

function visit(node, above, end) {
  const add = (sort, at, text) => sorts[sort].push({ at, text, end });
  if (node.type === 'Literal' && !above.directive) {
    if (node.regex && /^[gi]$/.test(node.regex.flags)) add('flag', node.end - 1, node.regex.flags === 'g' ? 'i' : 'g');
    else if (typeof node.value === 'boolean') add('flag', node.start, node.value ? 'null' : 'true ');
    else if (/^\d+$/.test(node.raw)) add('literal', node.end - 1, node.raw.endsWith('7') ? '3' : '7');
    else if (typeof node.value === 'string' && /^[^\\]*[a-z].$/.test(node.raw)) add('literal', node.end - 2, otherLetter(node.raw.at(-2)));
  } else if (operators[node.operator] && node.type !== 'UnaryExpression') {
    const from = node.left?.end ?? (node.prefix ? node.start : node.argument.end);
    const at = source.indexOf(node.operator, from);
    if (/^[\s)]*$/.test(source.slice(from, at))) add('operator', at, operators[node.operator]);
  } else if (node.type === 'Identifier' && !above.computed && !above.shorthand && above.kind !== 'constructor' && (above.property === node || above.key === node)) {
    add('key', node.end - 1, otherLetter(node.name.at(-1)));
  }
  const inner = node.type.includes('Function') ? node.end + wrapper[0].length : end;
  for (const kid of Object.values(node).flat()) if (kid?.type) visit(kid, node, inner);
}
visit(acorn.parse(source, { ecmaVersion: 'latest', allowReturnOutsideFunction: true }), {}, -1);

let state = input.seed;
const random = (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
v8.setFlagsFromString('--no-lazy');
const compile = (text) => new vm.Script(wrap(text)).createCachedData().toString('base64');
const lists = Object.values(sorts).filter((list) => list.length > 0);
const edits = [];
for (let i = 0; i < input.count; i++) {
  const list = lists[i % lists.length];
  if (list.length === 0) continue;
  const [{ at, text, end }] = list.splice(random(list.length), 1);
  const edited = source.slice(0, at) + text + source.slice(at + text.length);
  const about = JSON.stringify(`${source.slice(Math.max(at - 30, 0), at)}«${text}»${edited.slice(at + text.length, at + 20)}`);
  try {
    edits.push({ about, end, cache: compile(edited) });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
}
return { original: compile(source), edits };
