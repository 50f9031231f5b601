//go:build !wine

package trace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/trace"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

const prelude = `const { app, ipcMain, shell, protocol, net, BrowserWindow } = require("electron");
	const cp = require("child_process"), fs = require("fs"), path = require("path"), util = require("util");
`

// Each is the body of a handler whose payload is x.
var (
	carriers = []string{
		`cp.exec(x)`,
		`let c = "ls"; if (globalThis.a) c = "a"; else c = x; cp.exec(c)`,
		`let c = "ls"; if (globalThis.a) c = x; else c = "b"; cp.exec(c)`,
		`if (globalThis.a) return; else cp.exec(x)`,
		`cp.exec(globalThis.a ? "ls" : x)`,
		`let c = "ls"; for (const part of x) c += " " + part; cp.exec(c)`,
		`let c = "ls"; for (const key in x) c += key; cp.exec(c)`,
		`let c = "ls"; for (let i = 0; i < x.length; i++) c += x[i]; cp.exec(c)`,
		`let c = "ls", last = ""; while (globalThis.a) { cp.exec(c); c = last; last = x; }`,
		`let c = "ls"; switch (globalThis.a) { case 1: c = x; case 2: cp.exec(c); }`,
		`let c = "ls"; try { c = x; globalThis.f(); c = "ls"; } catch { cp.exec(c); }`,
		`let c = x; out: { if (globalThis.a) break out; c = "ls"; } cp.exec(c)`,
		`try { throw x; } catch (thrown) { cp.exec(thrown); }`,
		`const fail = (why) => { throw new Error(why); }; try { fail(x); } catch (error) { cp.exec(error.message); }`,
		`Promise.reject(x).catch((why) => cp.exec(why))`,
		`new Promise((resolve, reject) => reject(x)).then(null, (why) => cp.exec(why))`,
		`cp.exec.call(null, x)`,
		`cp.exec.apply(cp, [x])`,
		`Reflect.apply(cp.exec, cp, [x])`,
		`cp.exec.bind(cp)(x)`,
		`cp.exec.bind(cp, x)()`,
		`cp.spawn.bind(cp, "sh")(["-c", x])`,
		`const run = (safe, given) => cp.exec(given); run.bind(null, "a").bind(null, x)()`,
		`[x].forEach(cp.exec)`,
		`x.list.map((one) => cp.execSync(one))`,
		`cp[globalThis.name](x)`,
		`setTimeout(cp.exec, 1, x)`,
		`cp.spawn("git", ["clone", x.url])`,
		`cp.spawn("git", [], { cwd: x })`,
		`cp.spawn("git", { env: { ...process.env, NODE_OPTIONS: x } })`,
		`cp.exec("ls", { shell: x })`,
		`const list = ["a"]; list.push(x); cp.execFile("git", list)`,
		`cp.execFile("git", ["a"].concat(x))`,
		`cp.exec(["a", x].filter(Boolean).map((part) => part.trim()).join(" "))`,
		`cp.exec("open %s".replace("%s", x))`,
		`cp.exec("open %s".replace(/%s/, () => x))`,
		`cp.exec("open ".concat(x))`,
		`cp.exec(util.format("open %s", x))`,
		"cp.exec(String.raw`open ${x}`)",
		`cp.exec(Buffer.from(x, "base64").toString())`,
		`cp.exec(JSON.parse(JSON.stringify({ x })).x)`,
		`cp.exec(new URL(x).searchParams.get("c"))`,
		`cp.exec(/^a(.*)/.exec(x)[1])`,
		`const [, rest] = x.match(/^a(.*)/); cp.exec(rest)`,
		`cp.exec(Object.entries(x).map(([k, v]) => k + "=" + v).join(" "))`,
		`cp.exec(Object.keys(x)[0])`,
		`cp.exec(Object.assign({ c: "ls" }, x).c)`,
		`const { a, ...rest } = x; cp.exec(rest.c)`,
		`const { c = "ls" } = x ?? {}; cp.exec(c)`,
		`cp.exec(x.reduce((all, one) => all + one, ""))`,
		`const seen = {}; seen[x] = true; for (const key of Object.keys(seen)) cp.exec(key)`,
		`const jobs = new Map(); jobs.set("a", x); cp.exec(jobs.get("a"))`,
		`const jobs = new Set([x]); for (const job of jobs) cp.exec(job)`,
		`function* each() { yield x; } for (const one of each()) cp.exec(one)`,
		`const [a] = await Promise.all([Promise.resolve(x)]); cp.exec(a)`,
		`const [a] = await Promise.allSettled([Promise.resolve(x)]); cp.exec(a.value)`,
		`const { promise, resolve } = Promise.withResolvers(); promise.then(cp.exec); resolve(x)`,
		`await util.promisify(cp.exec)(x)`,
		`await util.promisify((given, done) => done(null, given))(x).then(cp.exec)`,
		`(function () { cp.exec(arguments[1]); })(1, x)`,
		`class Job { #c; constructor(c) { this.#c = c; } get c() { return this.#c; } } cp.exec(new Job(x).c)`,
		`class Base { run() { cp.exec(this.text()); } } class Job extends Base { text() { return x; } } new Job().run()`,
		`class Job { static last; static set c(c) { Job.last = c; } } Job.c = x; cp.exec(Job.last)`,
		`function Job(c) { this.c = c; } Job.prototype.run = function () { cp.exec(this.c); }; new Job(x).run()`,
		"cp.exec(`ls ${[x]}`)",
		`const link = new URL("a:b"); link.searchParams.set("c", x); cp.exec("open " + link)`,
		`const link = new URL("a:b"); link.searchParams.append("c", x); cp.exec(link.href)`,
		`const tools = { a: (c) => cp.exec(c), b() {} }; tools[x.name](x.value)`,
		`fs.readFile("a", () => cp.exec(x))`,
		`globalThis.kept = x; cp.exec(globalThis.kept)`,
		`process.env.KEPT = x; cp.exec(process.env.KEPT)`,
		`const bus = new (require("events"))(); bus.on("run", cp.exec); bus.emit("run", x)`,
		`class Bus extends require("events").EventEmitter {} const bus = new Bus(); bus.once("run", (c) => cp.exec(c)); bus.emit("run", x)`,
		`cp.exec(require("lodash").trim(x))`,
		`require("lodash").debounce((c) => cp.exec(c), 10)(x)`,
		`const child = cp.spawn("sh"); child.stdin.write(x)`,
		`(await import("node:child_process")).exec(x)`,
	}
	lookAlikes = []string{
		`console.log(x); cp.exec("ls")`,
		`x = "ls"; cp.exec(x)`,
		`cp.exec(x ? "a" : "b")`,
		`cp.exec({ a: "ls", b: "pwd" }[x])`,
		`cp.exec(new Map([["a", "ls"]]).get(x))`,
		`cp.exec(["a", "b"].find((one) => one === x))`,
		`cp.exec("sleep " + Number(x))`,
		`cp.exec("sleep " + x.length)`,
		`cp.exec("sleep " + x * 2)`,
		`cp.exec("echo " + typeof x)`,
		`cp.exec("ls", () => console.log(x))`,
		`cp.exec("ls", { timeout: x })`,
		`/a/.exec(x)`,
		`({ exec() {} }).exec(x)`,
		`const job = { c: "ls", note: x }; cp.exec(job.c)`,
		`const [a, b] = ["ls", x]; cp.exec(a)`,
		`const same = (v) => v; console.log(same(x)); cp.exec(same("ls"))`,
		`class Job { constructor(c) { this.c = c; } } globalThis.f(new Job(x)); cp.exec(new Job("ls").c)`,
		`const run = (safe, other) => cp.exec(safe); run.call(null, "ls", x)`,
		`const run = (safe, other) => cp.exec(safe); run.bind(null, "ls")(x)`,
		`cp.exec.bind(cp, "ls")(() => x)`,
		`try { console.log(x); throw "ls"; } catch (thrown) { cp.exec(thrown); }`,
		`const bus = new (require("events"))(); bus.on("run", cp.exec); bus.emit("log", x)`,
		`cp.exec(event.sender.id + "")`,
	}
)

func traceOf(t *testing.T, options trace.Options, code ...*modules.Code) *trace.Result {
	t.Helper()
	result, err := trace.Of(t.Context(), &modules.App{Code: code}, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func ends(result *trace.Result) (all []string) {
	for _, f := range result.Flows {
		all = append(all, f.Source+" "+f.Sink)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// inBothForms requires the same flows of each source as a script and as a cache.
func inBothForms(t *testing.T, sources []string, want func(i int) []string) {
	t.Helper()
	for i, data := range nodetest.Compile(t, sources...) {
		for _, code := range []*modules.Code{apptest.Cache(t, "app.jsc", data), apptest.Script(t, "app.js", sources[i])} {
			if got := ends(traceOf(t, trace.Options{}, code)); !slices.Equal(got, want(i)) {
				t.Errorf("%s gives %q, want %q:\n%s", code.Name, got, want(i), strings.TrimPrefix(sources[i], prelude))
			}
		}
	}
}

func TestWhatCarriesInputAndWhatOnlyLooksSo(t *testing.T) {
	var sources []string
	for _, body := range slices.Concat(carriers, lookAlikes) {
		sources = append(sources, prelude+`ipcMain.handle("c", async (event, x) => { `+body+` });`)
	}
	inBothForms(t, sources, func(i int) []string {
		if i < len(carriers) {
			return []string{"c process"}
		}
		return nil
	})
}

func TestSourcesAndSinks(t *testing.T) {
	cases := map[string][]string{
		`const route = (name, handler) => ipcMain.handle(name, (event, ...rest) => handler(...rest));
		 route("a", (x) => cp.exec(x)); route("b", (x) => shell.openExternal(x)); route("c", () => cp.exec("ls"));`: {"a process", "b open"},
		`for (const [name, handler] of Object.entries({ a: (x) => eval(x), b: (x) => fs.rmSync(x), c() {} })) ipcMain.on(name, (event, x) => handler(x));`: {"a eval", "b file"},
		`[{ name: "a", run: (x) => fetch(x) }, { name: "b", run: () => fetch("/") }].forEach(({ name, run }) => ipcMain.on(name, (event, x) => run(x)));`:  {"a url"},
		`const table = new Map(); const add = (name, run) => table.set(name, run); add("a", (x) => eval(x)); add("b", () => 1);
		 for (const [name, run] of table) ipcMain.handle(name, (event, x) => run(x));`: {"a eval"},
		`let kept; ipcMain.on("set", (event, x) => { kept = x; }); ipcMain.on("run", () => cp.exec(kept));`:                            {"set process"},
		`app.on("open-url", (event, link) => new BrowserWindow().loadURL(link));`:                                                      {"open-url url"},
		`app.on("second-instance", (event, argv) => shell.openPath(argv.pop()));`:                                                      {"second-instance open"},
		`protocol.handle("app", (request) => net.fetch("file://" + request.url.slice(6)));`:                                            {"app url"},
		`protocol.registerFileProtocol("app", (request, answer) => answer({ path: path.join("/", request.url) }));`:                    {"app file"},
		`new BrowserWindow().webContents.on("will-navigate", (event, url) => shell.openExternal(url));`:                                {"will-navigate open"},
		`require("express")().get("/a", (request, response) => response.sendFile(request.query.name));`:                                {"/a file"},
		`require("http").createServer((request) => { let b = ""; request.on("data", (c) => { b += c; }).on("end", () => eval(b)); });`: {"request eval"},
		`require("http").createServer(async (request) => { for await (const part of request) eval(part); });`:                          {"request eval"},
		`const db = new (require("better-sqlite3"))("a"); ipcMain.handle("a", (event, x) => db.prepare("SELECT " + x).all());
		 ipcMain.handle("b", (event, x) => db.prepare("SELECT ?").all(x)); ipcMain.handle("c", (event, x) => db.prepare("SELECT ?").run(x));`: {"a sql"},
		`ipcMain.handle("a", (event, x) => event.sender.executeJavaScript(x)); ipcMain.handle("b", (event, x) => require(x));`:          {"a eval", "b eval"},
		`ipcMain.handle("a", (event, x) => fs.promises.writeFile(x, "")); ipcMain.handle("b", (event, x) => fs.writeFileSync("a", x));`: {"a file"},
	}
	var sources []string
	for source := range cases {
		sources = append(sources, prelude+source)
	}
	inBothForms(t, sources, func(i int) []string { return cases[strings.TrimPrefix(sources[i], prelude)] })
}

// So many callers use up the frames that keep them apart.
func TestManyCallersOfOneHelperStayApart(t *testing.T) {
	var source strings.Builder
	var want []string
	source.WriteString(prelude + `const invoke = (handler, x) => handler(x), on = (name, handler) => ipcMain.on(name, (event, x) => invoke(handler, x));
		const listen = (name, handler) => on("app:" + name, handler);
		let last; const remember = (x) => { const before = last; last = x; return before; }, recall = (x) => remember(x);
		const trim = (x) => x.trim(), tidy = (x) => trim(x), clean = (x) => tidy(x);` + "\n")
	for i := range 60 {
		switch given := "process.argv[0]"; i % 3 {
		case 0:
			given, want = "x", append(want, fmt.Sprintf("app:%d process", i))
			fallthrough
		case 1:
			fmt.Fprintf(&source, "listen('%d', (x) => cp.exec(clean(%s)));\n", i, given)
		default:
			fmt.Fprintf(&source, "listen('%d', (x) => console.log(clean(x), recall(process.argv[0])));\n", i)
		}
	}
	source.WriteString(`listen("set", (x) => void recall(x)); listen("get", () => eval(recall(process.argv[0])));`)
	want = append(want, "app:set eval")
	slices.Sort(want)
	result := traceOf(t, trace.Options{}, apptest.Script(t, "app.js", source.String()))
	if got := ends(result); !slices.Equal(got, want) || len(result.Flows) != len(want) {
		t.Errorf("got %d flows: %q", len(result.Flows), got)
	}
	for _, f := range result.Flows {
		if f.Sink == "process" && slices.ContainsFunc(f.Steps, func(s trace.Step) bool { return s.At.Line > 6 && s.At.Line != f.Steps[len(f.Steps)-1].At.Line }) {
			t.Fatalf("the steps of %s lead through another handler: %+v", f.Source, f.Steps)
		}
	}
}

// twoFiles is a cache whose handler uses a plain script's helper.
func twoFiles(t *testing.T) []*modules.Code {
	t.Helper()
	const main = `const { ipcMain } = require("electron"), tools = require("./lib/tools");
		function unrelated() { return tools.spare(); }
		ipcMain.handle("other", unrelated);
		ipcMain.handle("convert", function convert(event, job) { if (!job.file.endsWith(".md")) return; return tools.run(job.file); });
		ipcMain.handle("keep", function keep(event, job) { require("vault").put(job); });`
	const tools = `const { exec } = require("child_process");
exports.spare = function spare() {};
exports.run = function run(file) {
  exec("pandoc https://me:hunter2@example.com " + file);
};
require("./gone");`
	return []*modules.Code{apptest.Cache(t, "main.jsc", nodetest.Compile(t, main)[0]), apptest.Script(t, "lib/tools.js", tools)}
}

func TestStepsChecksAndWhatIsMissing(t *testing.T) {
	result := traceOf(t, trace.Options{}, twoFiles(t)...)
	if len(result.Flows) != 1 || result.Sources != 3 {
		t.Fatalf("got %+v", result)
	}
	var got []string
	for _, step := range slices.Concat(result.Flows[0].Steps, result.Flows[0].Checks) {
		if got = append(got, step.What+" in "+step.At.File.Name+" "+step.At.Name); strings.Contains(step.Text, "hunter2") {
			t.Errorf("the password shows in %q", step.Text)
		}
	}
	want := []string{
		"source in main.jsc (top level)", "passed in main.jsc convert", "joined in lib/tools.js run", "sink in lib/tools.js run",
		"check in main.jsc convert",
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
	if sink := result.Flows[0].Steps[len(result.Flows[0].Steps)-1]; sink.At.Line != 4 {
		t.Errorf("the sink is on line %d", sink.At.Line)
	}
	if lost := result.Unfollowed; len(lost) != 1 || lost[0].What != "is given to vault" || !slices.Equal(lost[0].Sources, []string{"keep"}) {
		t.Errorf("unfollowed: %+v", lost)
	}
	if unread := result.Unread; len(unread) != 1 || !strings.HasPrefix(unread[0].Reason, "./gone ") {
		t.Errorf("unread: %+v", unread)
	}
}

func TestWhereInputGoesOutOfSight(t *testing.T) {
	for body, want := range map[string]string{
		`app.on("open-url", (event, link) => new BrowserWindow().webContents.send("open", { link }))`:  "is sent to another process",
		`ipcMain.on("a", (event, x) => event.reply("b", x))`:                                           "",
		`ipcMain.on("a", (event, x) => { process.env[process.argv[2]] = x; cp.exec(process.env.A); })`: "is stored out of sight",
		`exports.f = (o) => ipcMain.on("a", (event, x) => { o.kept = x; })`:                            "is stored out of sight",
		`ipcMain.on("a", (event, x) => require("orm").users.find(x))`:                                  "is given to orm",
		`exports.f = (o) => ipcMain.on("a", (event, x) => o.run(x))`:                                   "is given to an unknown object's run",
		`const o = {}; ipcMain.on("a", (event, x) => o.run(x))`:                                        "is given to an unknown object's run",
		`ipcMain.on("a", (event, x) => console.log(path.basename(x).trim()))`:                          "",
	} {
		result, got := traceOf(t, trace.Options{}, apptest.Script(t, "app.js", prelude+body)), ""
		for _, lost := range result.Unfollowed {
			got += lost.What
		}
		if got != want || result.Flows != nil {
			t.Errorf("got %q and %q:\n%s", got, ends(result), body)
		}
	}
}

func TestWhatAVariableHasNoRoomForIsReported(t *testing.T) {
	var source strings.Builder
	source.WriteString(prelude + `ipcMain.on("a", (event, x) => { let job;`)
	for i := range 80 {
		fmt.Fprintf(&source, "if (globalThis.a) { job = { c: '%d' }; }", i)
	}
	source.WriteString(`if (globalThis.a) job = { c: x }; cp.exec(job.c); });`)
	result := traceOf(t, trace.Options{}, apptest.Script(t, "app.js", source.String()))
	isCrowded := func(u trace.Unfollowed) bool { return strings.Contains(u.What, "told apart") }
	if result.Flows != nil || !slices.ContainsFunc(result.Unfollowed, isCrowded) {
		t.Errorf("got %+v", result)
	}
}

func TestHandlersWithoutNamesStayApart(t *testing.T) {
	source := prelude + `const invoke = (handler, x) => handler(x), guard = (handler) => (event, x) => invoke(handler, x);`
	for i := range 30 {
		source += fmt.Sprintf("ipcMain.on('%d', guard((x) => console.log(x)));", i)
	}
	source += `ipcMain.on("last", guard((x) => cp.exec(x)));`
	if got := ends(traceOf(t, trace.Options{}, apptest.Script(t, "app.js", source))); !slices.Equal(got, []string{"last process"}) {
		t.Errorf("got %q", got)
	}
}

func TestChecksOfTheSenderCount(t *testing.T) {
	result := traceOf(t, trace.Options{}, apptest.Script(t, "app.js", prelude+`
		const isOurs = (frame) => frame.url.startsWith("app:");
		function register() {
			ipcMain.on("a", (event, x) => { if (process.argv[2]) return; if (!isOurs(event.senderFrame)) return; x.copy = x.c; cp.exec(x.c); });
		}
		[1, 2].forEach((n) => register(n));`))
	if len(result.Flows) != 1 || result.Sources != 1 || result.Unfollowed != nil {
		t.Fatalf("got %+v", result)
	}
	if checks := result.Flows[0].Checks; len(checks) != 1 || !strings.Contains(checks[0].Text, "senderFrame") {
		t.Errorf("the checks are %+v", checks)
	}
}

func TestFromGivesTheCodeThatAHandlerReaches(t *testing.T) {
	var got []string
	for _, f := range traceOf(t, trace.Options{From: "convert"}, twoFiles(t)...).Reached {
		if got = append(got, f.At.Name); !strings.Contains(f.Text, "function "+f.At.Name) {
			t.Errorf("the text of %s is %q", f.At.Name, f.Text)
		}
	}
	if want := []string{"convert", "run"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
