// Sloppy code in which a careless rename or comment changes the result.
var out = [];
const tag = (parts) => parts.raw.join('|');

function seen(a) {
  var b = 2;
  return eval('a + b + typeof fresh0 + typeof fresh1');
}

function within(object) {
  var c = 1, d = 2;
  with (object) return c + d;
}

function hoisted(flag) {
  const before = typeof inner + out.length;
  if (flag) {
    function inner() { return 3; }
    out.push(inner());
  }
  return before + inner();
}

function patterns({ x, y = x }, [z, ...rest]) {
  let w;
  ({ w = y } = { x });
  try {
    throw z;
  } catch (error) {
    const caught = () => error;
    out.push(() => ({ x, y, z, w, rest, caught: caught() }));
  }
  return out.pop()();
}

function loops(rows) {
  var found = [];
  outer: for (const row of rows) {
    for (let i = 0; i < row.length; i++) {
      if (row[i] < 0) continue outer;
      found.push(() => row[i] + i);
    }
    found.push(() => row.length);
  }
  return found.map((get) => get());
}

function text(value) {
  return `a
b ${[value].map((item) => item + value)}
c ${out.length}
d` + tag`e
${value} f`;
}

const factorial = function self(n) { return n < 2 ? 1 : n * self(n - 1); };

console.log(JSON.stringify([
  seen(1), within({ d: 10, fresh0: 1, fresh1: 2, fresh2: 3, object: 4 }), hoisted(true), patterns({ x: 1 }, [2, 3]),
  loops([[1, 2], [-1], [3]]), text(4), factorial(4), out,
]));
