// Values that a listing could cut short or misread, in syntax that Node 8 can parse.
// tools/fixtures/values calls each function below, and records what it returns.

exports.constants = {
  options: () => ({
    width: 1200, height: 800, minWidth: 640, minHeight: 480, resizable: true, frame: false, show: false, title: 'Sign in',
    backgroundColor: '#ffffff', autoHideMenuBar: true, alwaysOnTop: false, webPreferences: { nodeIntegration: false },
  }),
  longArray: () => [100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146, 147, 148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 'needle-in-array'],
  deep: () => ({ a: { b: { c: { d: { e: { f: [[[[[['bottom']]]]]] } } } } } }),
  longString: () => '012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789needle-in-stringabcdefghijabcdefghijabcdefghij',
  nestedNullPrototype: () => ({ x: { __proto__: null, a: 1 }, y: { __proto__: null } }),
  nullPrototype: () => ({ __proto__: null, a: 1 }),
  oddballs: () => [true, false, null, , 0, ''],
  numbers: () => [[0, -1, 2147483647], [0.1, , -0, 1e21, 5e-324], [-1, [0]], [8, ['key', 1]]],
  keys: () => ({ 3: 'index', 4294967295: 'no index', 'two words': {}, empty: [] }),
};

// Each is called with a marker for every argument.
exports.computed = {
  pair: (a, b) => [a, b],
  zeros: (a, b) => [0, a, 0, b, 0],
  doubles: (a) => [0, 0.5, a],
  branches: (a, b) => [a ? b : [0, 1], 0, b || a],
  laterStore: (a) => { const list = [0, 0]; const copy = list.slice(); list[0] = a; return copy; },
  object: (a) => ({ zero: 0, a }),
};

// Every variable that closures share holds its own name, and is read only as the
// argument of `is` that comes before that name.
exports.scopes = function* (is, parameter = 'parameter') {
  var outer = 'outer';
  let shadowed = 'shadowed';
  const keep = [() => is(parameter, 'parameter') + is(outer, 'outer') + is(shadowed, 'shadowed')];
  for (let turn = 'turn', again = true; again; again = false) {
    const inLoop = 'inLoop';
    keep.push(() => is(turn, 'turn') + is(inLoop, 'inLoop') + is(outer, 'outer'));
    yield is(inLoop, 'inLoop');
    try {
      const inTry = 'inTry';
      keep.push(() => is(inTry, 'inTry'));
      yield is(outer, 'outer');
      if (is(inTry, 'inTry')) throw 'caught';
      continue;
    } catch (caught) {
      yield is(caught, 'caught') + is(turn, 'turn');
      keep.push(function () {
        const inner = 'inner';
        return () => is(inner, 'inner') + is(caught, 'caught') + is(shadowed, 'shadowed');
      }());
      break;
    } finally {
      yield is(inLoop, 'inLoop');
    }
  }
  outer = 'outer';
  return keep.map((read) => read() + is(parameter, 'parameter'));
};
