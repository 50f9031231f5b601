package roundtrip

import "strings"

// In a template:
//
//	@E @S        an expression, some statements
//	@V @W @L @R  a variable to read, one to write, a loop's label, all variables
//	@1 to @6     a name, the same each time; in some programs it may shadow or redeclare another
//	@7 to @9     a name that nothing else has
//	@+1 @=1 @!1  from here on that name is a variable, a constant, a loop's label
//	@(x-y: @)    a scope, in which condition x holds and y does not
//	¶            a line break
//
// The conditions are: a, await; b, break; c, continue; n, a label; r, return; t, this in a class
// with #p; u, using; w, sloppy code; y, yield.

var templateMacros = strings.NewReplacer(
	"@{", "{¶@(:@S@)}",
	"@LOOP", "{¶@(bc:@S@)}",
	"@FUNCTION", "@(r-abcnty:",
	"@ARROW", "@(r-abcny:",
	"@METHOD", "@(rt-abcnwy:",
	"@FIELD", "@(t-abcnrwy:",
	"´", "`",
)

func templates(text string) []string {
	return strings.Split(strings.TrimSpace(templateMacros.Replace(text)), "\n")
}

var wordLists = map[byte][]string{
	'o': strings.Fields("+ + - * / % ** | & ^ << >> >>> < > <= >= == != === === !=="),
	'l': strings.Fields("&& && || || ??"),
	'a': strings.Fields("= = = += -= *= |= &&= ||= ??="),
	'u': {"!", "!", "!!", "- ", "+ ", "~", "typeof ", "void "},
	'i': {"++", "--"},
	'd': {"let", "let", "var"},
	'k': {"a", "a", "b", "c", "z"},
	'n': strings.Fields(`0 1 2 3 (-1) 0.5 (-0) 1e21 70000 "" "a" "b" null undefined true false`),
	'T': {"@W", "@W", "@W", "spy.@k", "spy[@E]", "log(spy).@k"},
	'I': {"each(@E, @E)", "[@E, @E]", "each(1, undefined, 3)", "each()", `"ab"`},
	'C': {"", "", "break;¶", "break;¶", "log(@n);¶", "log(@R);¶break;¶", "@(b:@S@)", "@(b:@{@)¶break;¶"},
	'D': {"any()", "any()", "@V", "@V", "@E", "@i@W", "@W @a @E", "@W@i"},
	'P': {"@T", "@T", "@T = @E", "[@T, @T = @E] = @I", "{ a: @T } = @O", "{ [@E]: @T = @E, ...@W } = @O"},
	'O': {"spy", "spy", "{ a: @E, b: @E }", "{ c: 1 }"},
}

var programTemplates = templates(`
function main(@1, @2) {¶@(r:@+1@+2@S@Slog(@R);¶@)}¶log(main(1, any()));¶log(main(0));
function main(@1) {¶@(r:@+1let @2 = any(), @3 = 2;¶@+2@+3try {¶@(:@S@S@)} finally { log(@R); }¶@)}¶log(main(any()));
async function main(@1, @2) {¶@(ra:@+1@+2@S@Slog(@R);¶@)}¶settle(main(1, any()));
function* main(@1, @2) {¶@(ry:@+1@+2@S@Slog(@R);¶@)}¶drain(main(1, any()));
async function* main(@1) {¶@(ray:@+1@S@Slog(@R);¶@)}¶drain(main(any()));
let @1 = any();¶@+1@S@Slog(@R);`)

var leafExpressions = templates(`
@V
@V
@V
@V
@n
@n
any()
any()
spy.@k
t| this.#p`)

var expressionTemplates = templates(`
(@E @o @E)
(@E @o @E)
(@V @o @n)
(@E @l @E)
(@E @l @E)
(@E ? @E : @E)
(@u@E)
(@T @a @E)
(@T @a @E)
(@W@i)
(@i@T)
(@T@i)
(@E, @E)
log(@E)
log(@E, @E)
log(...@I, @E)
log(@E, ...@I)
boxed(@E)
spy.method(@E)
spy[@E]
spy.@k?.a
(@E)?.[@E]
spy.@k?.method(@E).length
spy.@k?.method?.(@E)
(0, spy.method)(@E)
(delete spy[@E])
(delete spy.c?.z)
(@E in spy)
(@E instanceof Object)
(typeof @V === "number")
(typeof missing)
(@V == null)
(@V !== undefined)
[@E, , @E]
[1, ...@I, @E]
({ a: @E, [@E]: @E, b: 2 })
({ z: @E, ...@O, a: 1 })
({ ...@O, get @k() { return log(@V); }, @k: @E, set @k(@1) {} })
({ __proto__: null, 1: @E })
({ get a() {¶@FUNCTION@S@)}, set a(@1) { log(@1); } }).a
({ __proto__: spy, m(@1) {¶@FUNCTION@+1@Sreturn super.a;¶@)} }).m(@E)
´a${@E}b${@E}´
´${@E}´
log´a${@E}\n´
/a+/gi.test(@E)
(10n ** 20n > @E)
new Array(@E, @E)
new Array(0, ...@I)
([@T, @T = @E] = @I)
([, @T, ...@W] = @I)
({ a: @T, [@E]: @T = @E } = @O)
({ a: @W, ...@W } = @O)
((@1) => @ARROW@+1@E@))(@E)
((@1 = @ARROW@E, @+1...@2) => {¶@=2@S@)})(@E)
(function (@1, @2) {¶@FUNCTION@+1@+2@Sreturn arguments[0];¶@)})(@E)
(function @1() { return typeof @1; })()
(() => @V)
a| (await @E)
a| (await @E)
a| (await @E)
y| (yield @E)
y| (yield @E)
y| (yield)
y| (yield* @I)
t| (this.#p @a @E)
t| (this.#p@i)
t| (#p in Object(@E))
t| this?.#p
(spy[@E] @a @V)
(@V.a @a @E)
(@V[@V] @a @V)
(spy.c[@V] @a @V)?.toString()
(@V?.[@V])
(@V?.a(@E))
(@W = @W = @E)
(@W = { a: @W, ...@W } = @O)
([@P, @P] = @I)
({ a: @P, z: @P } = @O)
({ a: @T, b: @T, ...@T } = @O)
({ [@E]: @W, c: { a: @W, ...@W }, ...@W } = @O)
({ @k: @E, @k: @E, @k() { return 1; }, @k: @n })
({ @k() { return 1; }, @k() { return 2; }, get @k() { return 3; }, @k: @E, set @k(@1) {} })
({ @k: @V, get @k() { return log(3); }, [@E]() {}, get [@E]() {} })
({ a: @E, __proto__: @O, @k: @E, b() {} })
({ get a() { return log(@V); }, set a(@1) { @W = @1; } }.a @a @E)
({ __proto__: spy, m(@1) {¶@FUNCTION@+1return [super[@E] @a @E, super.@k@i, @i(super[@V])];¶@)} }).m(@E)
(boxed(@E) @o boxed(@E))
spy[boxed("a")]@i
(spy[boxed("b")] @a @E)
(() => @W @a @V)()
(() => @W@i)()
(class { [@(-w:@E@)]() {} [@(-w:@E@)] = 1; })
(class extends (@(-w:@E@), Object) { static [@(-w:@E@)] = @FIELD@E@); })
(class @1 { static [@(-w:frozen.a = @E@)]() { return @1; } })
(class extends (@(-w:frozen.a = @E@), Array) {})
w| (frozen.a = @E)
w| (delete frozen.a)
w| (function (@1, @1) {¶@FUNCTION@+1@Sreturn [@1, () => @1, arguments[0], arguments[1]].map((f) => f?.call?.() ?? f);¶@)})(@E, @E)
w| (function (@1) {¶@FUNCTION@+1arguments[0] = @E;¶@Sreturn [@1, arguments[0]];¶@)})(@E)
(function (@1, @2 = @FUNCTION@+1() => @1@)) {¶@FUNCTION@+1var @1;¶@Sreturn [@1, @2()];¶@)})(@E)
(({ a: @1, [@ARROW@V]: @2 = @E@) }, @3 = @1) => [@1, @2, @3])(@O)
eval("@V")`)

var leafStatements = templates(`
log(@E);
log(@R);
@W = @E;
@W@i;
mayThrow();
@d @1 = @E;@+1
b| if (@E) break;
c| if (@E) continue;
n| if (@E) continue @L;
n| if (@E) break @L;
r| if (@E) return @E;`)

var statementTemplates = templates(`
log(@E);
@E;
@T @a @E;
@d @1 = @E;@+1
@d @1;@+1
const @1 = @E;@=1
@d [@1, @2 = @E, ...@3] = @I;@+1@+2@+3
const { a: @1, z: @2 = @E, ...@3 } = @O;@=1@=2@=3
@d { a: @1, c: { a: @2 } = {} } = @O;@+1@+2
const [{ a: @1 }, [@2] = []] = [@O];@=1@=2
try { log(@1); } catch (@2) { log(@2); }¶let @1 = @E;@+1
if (@E) @{
if (@E) @{
if (@E) @{ else @{
if (@E) @{ else if (@E) @{ else @{
if (@E @l @E) @{ else @{
@{
while (more()) @LOOP
while (more() && @E) @LOOP
while (true) {¶if (!more()) break;¶@(bc:@S@)}
do @LOOP while (more());
@(:for (@d @7 = 0; @7 < 2; @7++) @=7@LOOP@)
@(:for (let @1 = 0, @2 = @E; more(); @1++) {¶@(bc:@+1@+2settle(Promise.resolve().then(() => @1));¶@S@)}@)
for (@E; more(); @E) @LOOP
@(:for (const @1 of @I) @=1@LOOP@)
@(:for (@d [@1, @2] of [@I]) @+1@+2@LOOP@)
for (@T of @I) @LOOP
@(:for (@d @1 in @O) @+1@LOOP@)
for (@T in { a: 1, b: 2 }) @LOOP
@(:@7: while (more()) @!7@LOOP@)
@(:@7: for (const @2 of @I) @!7@=2@LOOP@)
@7: {¶@(:@Sif (@E) break @7;¶@S@)}
switch (@E) {¶case 0: @(b:@{@)¶case @E: @(b:@{@) break;¶default: @(b:@{@)¶}
switch (@E) {¶case "a": @(b:@{@) break;¶default: log(0);¶case 1: case 2: @(b:@{@)¶}
switch (any()) {¶case 0: case 1: @(b:@{@) break;¶case 2: log(2);¶case 3: case 4: case 5: @(b:@{@) break;¶case 7: log(7);¶}
try @{ catch (@1) {¶@(:@+1log(@1);¶@S@)}
try {¶mayThrow();¶@(:@S@)} catch @{
try @{ finally @{
try @{ catch (@1) { log(@1); } finally @{
if (@E) throw @E;
function @1(@2, @3) {¶@FUNCTION@+2@+3@S@)}¶log(@1, @1(@E));
const @1 = ({ a: @2 }, [@3] = [1]) => {¶@ARROW@+2@+3@S@)};¶log(@1, @1(@O));
drain((function* (@1) {¶@FUNCTION@(y:@+1@S@)@)})(@E));
drain((async function* () {¶@FUNCTION@(ay:@S@)@)})());
settle((async (@1) => {¶@ARROW@(a:@+1@S@)@)})(@E));
class @1 {¶#p = 1;¶a = @FIELD@E@);¶constructor(@2) {¶@METHOD@+2@S@)}¶get b() { return this.#m(); }¶#m() {¶@METHOD@S@)}¶}¶log(@1, new @1(@E).b);
class @1 extends Array {¶#p;¶constructor(...@2) {¶super(...@2);¶@METHOD@S@)}¶m() { return super.concat(new.target); }¶}¶log(new @1(1, @E).m());
log(class {¶static #p = 2;¶static [@(-w:@E@)]() {}¶static z = @FIELD@E@);¶static {¶@FIELD@S@)}¶});
w| with (spy) {¶a = @E;¶method(b);¶@(:@S@)}
w| (function (@1) { eval("var @2 = @1"); log(@2, @V); })(@E);
u| {¶using @1 = resource(@E);¶@(:@S@)}
ua| {¶await using @1 = resource(@E);¶@(:@S@)}
a| @(:for await (const @1 of @I) @=1@LOOP@)
r| return @E;
switch (@D) {¶case 0: @Ccase 1: @Ccase 2: case 3: @Ccase 4: case 5: @Cdefault: @C}
switch (@D) {¶case 1: case 2: @Cdefault: @Ccase 3: case 4: case 0: @Ccase 7: @Ccase @E: @C}
switch (@D) {¶case "a": @Ccase 7: case 2: case 3: @Ccase 1: case 5: case 6: @Ccase @E: @Ccase 0: @C}
switch (@D) {¶case @E: @Ccase @E: @C}
switch (@D) {¶default: @Ccase @V: @C}
@(:switch (@D) {¶case 0: @Ccase 1: let @1 = @E;@+1¶@Ccase 2: @Cdefault: log(@1);¶@C}@)
@(:switch (@D) {¶case 0: later(() => @1); @Ccase 1: let @1 = @E;@+1¶@Cdefault: function @2() {}¶log(@2);¶}@)
try {¶@(:@+1@Slet @1 = @E;¶@S@)} catch (@2) { log(@2); }
try {¶@(:@=1const @1 = @E;¶@S@)} catch (@2) { log(@2); }
try {¶@(:const @2 = () => @1;¶if (@E) log(@2());¶let @1 = @E;@+1¶@Slog(@2());¶@)} catch (@3) { log(@3); }
try {¶try @{ finally @{¶} finally @{
try {¶try { throw @E; } finally @{¶} catch (@1) { log(@1); }
try {¶try {¶try { throw @E; } finally @{¶} finally @{¶} catch (@1) { log(@1); }
try {¶@(:@Sthrow @O;¶@)} catch ({ a: @1, z: @2 = @E }) {¶@(:@+1@+2@S@)}
@7: try @{ finally {¶@(:@Sbreak @7;¶@)}
@7: try {¶@(:@Sif (@E) break @7;¶@S@)} finally @{
r| try @{ finally {¶@(:@Sreturn @E;¶@)}
r| try {¶@(:@Sreturn @E;¶@)} finally @{
b| try @{ finally {¶@(:@Sbreak;¶@)}
c| try @{ finally {¶@(:@Scontinue;¶@)}
@(:for (const @1 of @I) {¶@(bc:@=1later(() => @1);¶@S@)}@)
@(:for (let @1 in @O) {¶@(bc:@+1later(() => @1);¶@S@)}@)
@(:for (let @1 = @E, @2 = () => @1; more(); later(() => @1), @1 = @E) {¶@(bc:@+1@Slog(@2());¶@)}@)
while (more()) {¶@(bc:let @1;@+1¶later(() => @1);¶@S@)}
do @LOOP while (@E, more());
do @LOOP while (false);
for (;;) {¶@(b-cn:@Sbreak;¶@)}
later(() => [@R]);
{¶@(:function @1() { return @V; }¶log(@1());¶@S@)}¶log(typeof @1);
{¶@(:class @1 {}¶log(@1);¶@)}¶log(eval("typeof @1"));
w| with (spy) {¶@(:function @1() {}¶log(@1);¶@S@)}
w| if (@E) function @1() {}¶log(@1);
let @1 = @E || @1;@+1
class @1 {¶#p = 1;¶get #a() { return log(this.#p); }¶set #a(@2) { this.#p = @2; }¶#m() {}¶#n() {}¶m(@3) {¶@METHOD@+3log(this.#a@i, this.#a @a @E, @i this.#a, #n in Object(@3));¶@S@3.#n;¶[this.#a] = @I;¶@)}¶}¶try { log(new @1().m(@E)); } catch (@4) { log(@4); }
class @1 {¶static #p = 1;¶static get #a() { return log(1); }¶static set #a(@2) { log(@2); }¶static #m() {}¶static m(@3) {¶@METHOD@+3log(this.#a@i, this.#a @a @E, #m in this);¶@S@3.#m;¶@)}¶}¶try { log(@1.m(@E)); } catch (@4) { log(@4); }
r| if (@E) return;
b| break;
c| continue;`)
