//go:build !wine

package overview_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

// Each case lists all of its facts of one kind as "value | detail → handler". A computed value
// that is an expression is written as ?, since its names are made up.
var cases = []struct {
	name, kind, source string
	want               []string
}{
	{"renamed on the way in", overview.IPC, `
		const { ipcMain: bus } = require("electron");
		const OPEN = "file:open", prefix = "win:";
		function onOpen() {}
		exports.start = () => { bus.handle(OPEN, onOpen); bus.on(prefix + "close", function onClose() {}); };`,
		[]string{"file:open | ipcMain.handle → onOpen", "win:close | ipcMain.on → onClose"}},
	{"only spelt like it", overview.IPC, `
		const ipcMain = { handle() {} }, electron = require("./electron");
		ipcMain.handle("a", () => {}); electron.ipcMain.handle("b", () => {});
		exports.f = (ipcRenderer) => ipcRenderer.send("c");`, nil},
	{"tables of channels", overview.IPC, `
		const electron = require("electron/main");
		const Channels = Object.freeze({ get: "cfg:get", nested: { set: "cfg:set" } });
		var Enum; (function (E) { E["Ping"] = "ping"; })(Enum || (Enum = {}));
		electron.ipcMain.handle(Channels.get, function get() {});
		electron.ipcMain.handle(Channels.nested.set, function set() {});
		electron.ipcMain.on(Enum.Ping, function ping(event) { event.reply("pong"); event.sender.send("pang"); });
		for (const channel of ["x", "y"]) electron.ipcRenderer.send(channel);
		["z"].forEach((channel) => electron.ipcRenderer.invoke(channel));`,
		[]string{
			"cfg:get | ipcMain.handle → get", "cfg:set | ipcMain.handle → set", "ping | ipcMain.on → ping", "pong | event.reply", "pang | webContents.send",
			"x | ipcRenderer.send", "y | ipcRenderer.send", "z | ipcRenderer.invoke",
		}},
	{"wrappers", overview.IPC, `
		function register(ipc) {
			const route = (name, handler) => ipc.handle("app:" + name, (event, ...args) => handler(...args));
			route("one", function one() {}); route("two", function two() {});
		}
		register(require("electron").ipcMain);`,
		[]string{"app:one | ipcMain.handle → one", "app:two | ipcMain.handle → two"}},
	{"a handler that calls back", overview.IPC, `
		const wait = (done) => require("electron").ipcMain.once("ready", function onReady() { done(); });
		wait(function first() {}); wait(function second() {});`,
		[]string{"ready | ipcMain.once → onReady"}},
	{"computed channels", overview.IPC, `
		const { ipcMain } = require("electron");
		let changing = "first";
		exports.set = (next) => { changing = next; };
		exports.any = (channel) => ipcMain.on(channel, function any() {});
		exports.some = (id) => ipcMain.on(` + "`job:${id}:done`" + `, function some() {});
		exports.last = () => ipcMain.on(changing, function last() {});`,
		[]string{"? | ipcMain.on → any", "job:${…}:done | ipcMain.on → some", "first | ipcMain.on → last", "? | ipcMain.on → last"}},
	{"through a class", overview.IPC, `
		const { BrowserWindow, ipcMain } = require("electron");
		exports.Main = class {
			constructor() { this.bus = ipcMain; this.window = new BrowserWindow(); }
			start() { this.bus.on("quit", this.quit.bind(this)); const { webContents } = this.window; webContents.send("ready"); }
			quit() {}
		};
		exports.tell = (window) => window.webContents.send("told");`,
		[]string{"quit | ipcMain.on → quit", "ready | webContents.send", "told | webContents.send"}},
	{"bundlers' helpers", overview.Process, `
		var importDefault = (this && this.importDefault) || function (m) { return m && m.__esModule ? m : { default: m }; };
		function namespace(m) { const n = Object.create(null); for (const k in m) n[k] = m[k]; Object.defineProperty(n, "default", { value: m }); return n; }
		const modules = { 81: (m) => { m.exports = require("child_process"); } }, loaded = {};
		function load(id) { if (loaded[id]) return loaded[id].exports; const m = loaded[id] = { exports: {} }; modules[id](m, m.exports, load); return m.exports; }
		importDefault(require("child_process")).default.exec("a");
		(0, namespace(require("node:child_process")).execSync)("b");
		load(81).spawn("c", ["-x"]);
		require("util").promisify(require("child_process").exec)("d");
		/e/.exec("e");`,
		[]string{"a | child_process.exec", "b | child_process.execSync", `c | child_process.spawn with ["-x"]`, "d | child_process.exec"}},
	{"requires", overview.Require, `
		const name = "os", load = require;
		require("fs"); load(name); module.require("./" + name);
		exports.plugin = (id) => require(id);
		exports.late = () => import("./late.mjs");
		exports.own = (require) => require("not a module");`,
		[]string{"fs", "os", "./os", "?", "./late.mjs | import()"}},
	{"imports", overview.Require, `// module
		import fs from "node:fs"; import { createRequire } from "module"; export * from "./all.js";
		createRequire(import.meta.url)("native"); fs.x();`,
		[]string{"node:fs | import", "module | import", "./all.js | import", "native"}},
	{"exports", overview.Export, `
		Object.defineProperty(exports, "__esModule", { value: true });
		exports.a = exports.b = void 0;
		function first() {} function third() {}
		exports.a = first; module.exports.b = 2;
		Object.defineProperty(exports, "c", { enumerable: true, get: function () { return third; } });
		Object.assign(exports, { d() {} });
		exports[process.argv[2]] = 1;
		(function (exports) { exports.hidden = 1; })({});`,
		[]string{"a → first", "b", "c → third", "d → d", "?"}},
	{"a whole module", overview.Export, `function main() {} function helper() {} main.helper = helper; module.exports = main;`,
		[]string{"helper → helper", "module.exports → main"}},
	{"an object for the module", overview.Export, `function first() {} const more = { b: 1 }; module.exports = { first, ...more, fs: require("fs") };`,
		[]string{"b", "first → first", "fs | from fs"}},
	{"esbuild's exports", overview.Export, `
		const define = (target, all) => { for (const name in all) Object.defineProperty(target, name, { get: all[name] }); };
		const toCommonJS = (m) => Object.assign(Object.defineProperty({}, "__esModule", { value: true }), m);
		var all = {}; define(all, { run: () => run }); module.exports = toCommonJS(all); function run() {}`,
		[]string{"run → run"}},
	{"an ES module's exports", overview.Export, `// module
		export function f() {} export default function main() {} export const n = 1;`,
		[]string{"f → f", "default → main", "n"}},
	{"a bridge", overview.Bridge, `
		const { contextBridge: bridge, ipcRenderer } = require("electron");
		const api = { open() {}, raw: ipcRenderer, files: { read() {} } };
		api.late = function late() {};
		bridge.exposeInMainWorld("api", api);`,
		[]string{"api | contextBridge.exposeInMainWorld", "api.open → open", "api.raw | electron.ipcRenderer", "api.files", "api.files.read → read", "api.late → late"}},
	{"addresses", overview.URL, `
		const base = "https://example.com";
		exports.a = (id) => fetch(` + "`${base}/users/${id}`" + `);
		exports.b = (address) => require("https").get(address);
		exports.e = (host = base) => "http://" + host;
		exports.c = "See wss://example.org/live, or not.";
		exports.d = (function (arr) { return String.fromCharCode(...arr); })([102, 116, 112, 58, 47, 47, 120]);`,
		[]string{"https://example.com", "https://example.com/users/${…}", "? | https.get", "http://${…}", "wss://example.org/live", "ftp://x | decoded"}},
	{"windows", overview.Window, `
		const { BrowserWindow: Window } = require("electron");
		const shared = { contextIsolation: false, sandbox: true };
		new Window({ width: 800, webPreferences: { nodeIntegration: true, ...shared, sandbox: false } });
		new Window();
		new Window({ webPreferences: { sandbox: process.argv.length > 2 } });
		exports.open = (more) => new Window({ webPreferences: { sandbox: true, ...more, nodeIntegration: false } });
		const late = { webPreferences: { sandbox: true } }; late.webPreferences.sandbox = false; new Window(late);
		exports.Own = class extends Window { constructor() { super({ webPreferences: { sandbox: true } }); } };`,
		[]string{
			"nodeIntegration: true, contextIsolation: false, sandbox: false, width: 800 | BrowserWindow",
			"nodeIntegration: not set, contextIsolation: not set, sandbox: not set | BrowserWindow",
			"nodeIntegration: not set, contextIsolation: not set, sandbox: computed (process.argv.length > 2) | BrowserWindow",
			"nodeIntegration: false, contextIsolation: computed, sandbox: computed (true unless it is replaced), …: computed | BrowserWindow",
			"nodeIntegration: not set, contextIsolation: not set, sandbox: computed (true or false) | BrowserWindow",
			"nodeIntegration: not set, contextIsolation: not set, sandbox: true | BrowserWindow",
		}},
	{"code from text", "eval", `
		exports.a = (code) => eval(code); exports.b = () => (0, eval)("1");
		exports.c = () => new Function("x", "return x"); require("vm").runInThisContext("2");`,
		[]string{"? | eval", "1 | eval", "return x | Function", "2 | vm.runInThisContext"}},
	{"links", "open", `const { shell: { openExternal: open } } = require("electron"); exports.f = (link) => open(link);`, []string{"? | shell.openExternal"}},
	{"the environment", overview.Env, `
		const { env } = process, { HOME, PORT: port = 80 } = require("node:process").env;
		exports.a = [env.TOKEN, process.env["A" + "B"], HOME, port];
		process.env.MODE = "x";
		const read = (name) => env[name]; exports.b = read("WRAPPED");
		exports.c = (name) => process.env[name];
		exports.d = { ...process.env };
		exports.e = (process) => process.env.OTHER;`,
		[]string{"HOME", "PORT", "TOKEN", "AB", "MODE | set", "WRAPPED", "?", "? | as a whole"}},
}

func describe(fact overview.Fact) string {
	text := fact.Value
	if fact.Computed && fact.Kind != overview.Window && !strings.Contains(text, "${…}") {
		text = "?"
	}
	if fact.Detail != "" {
		text += " | " + fact.Detail
	}
	if fact.Handler.File != nil {
		text += " → " + fact.Handler.Name
	}
	return text
}

func factsOf(t *testing.T, code ...*modules.Code) []overview.Fact {
	t.Helper()
	facts, err := overview.Facts(t.Context(), &modules.App{Code: code}, overview.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func TestFactsOfACacheAndOfItsScript(t *testing.T) {
	var sources []string
	for _, c := range cases {
		sources = append(sources, c.source)
	}
	for i, data := range nodetest.Compile(t, sources...) {
		for _, code := range []*modules.Code{apptest.Cache(t, "app.jsc", data), apptest.Script(t, "app.js", sources[i])} {
			t.Run(cases[i].name+" in "+code.Name, func(t *testing.T) {
				var got []string
				for _, fact := range factsOf(t, code) {
					if fact.Kind == cases[i].kind {
						got = append(got, describe(fact))
					}
				}
				if difference := cmp.Diff(cases[i].want, got); difference != "" {
					t.Errorf("-want +got:\n%s", difference)
				}
			})
		}
	}
}

func compiled(t *testing.T, source string) *modules.Code {
	t.Helper()
	return apptest.Cache(t, "app.jsc", nodetest.Compile(t, source)[0])
}

func TestHiddenTextIsWhatNodeMakesOfIt(t *testing.T) {
	const source = `
		const { fromCharCode: letters } = String, codes = [107, 101, 121];
		function spell(list) { return String.fromCharCode.apply(null, list); }
		exports.direct = function direct() { return String.fromCharCode(119, 111, 114, 100); };
		exports.vite = function vite() { return (function (arr) { return String.fromCharCode(...arr); })([0xd83e, 0xddfe, 233]); };
		exports.renamed = function renamed() { return letters(...codes); };
		exports.helped = function helped() { return spell([97, 98]); };
		exports.points = function points() { return String.fromCodePoint(0x1f600, 33); };
		function notKnown(n) { return String.fromCharCode(65, n); }
		function changed() { const list = [66, 67]; list.reverse(); return String.fromCharCode(...list); }
		module.others = [notKnown, changed];`
	var want map[string]string
	nodetest.Run(t, `const exports = {}; new Function("exports", "module", input)(exports, {});
		return Object.fromEntries(Object.entries(exports).map(([name, f]) => [name, f()]))`, source, &want)
	texts, _ := overview.Hidden(t.Context(), compiled(t, source))
	got := map[string]string{}
	for _, hidden := range texts {
		for _, at := range hidden.Places {
			got[at.Name] = hidden.Text
		}
	}
	if difference := cmp.Diff(want, got); difference != "" || len(want) == 0 {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestUsesOfImports(t *testing.T) {
	code := compiled(t, `const store = require("./store"), { load: read } = require("./disk");
		exports.f = function f() { store.save(read()); };`)
	var got []string
	links, _ := overview.LinksOf(t.Context(), code)
	for _, use := range links.Uses {
		if name, _ := code.NamesOf(use.Function); name == "f" {
			got = append(got, use.Specifier+" "+use.Name)
		}
	}
	if want := []string{"./store save", "./store module.exports", "./disk load"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// These would take for ever if each path through them were followed.
func TestTangledValuesEnd(t *testing.T) {
	var source strings.Builder
	source.WriteString(`const { ipcMain, BrowserWindow, contextBridge } = require("electron"); var s0 = "http://a", o0 = {}; function f0(x) { return x; }`)
	for i := 1; i <= 200; i++ {
		fmt.Fprintf(&source, "var s%d = s%[2]d + s%[2]d, o%[1]d = { ...o%[2]d, ...o%[2]d, a: o%[2]d, b: o%[2]d }; function f%[1]d(x) { return f%[2]d(f%[2]d(x)) || f%[2]d(x); }\n", i, i-1)
	}
	source.WriteString(`o0.a = o200; o0 = o200; ipcMain.on(f200(s200), f200); new BrowserWindow(o200); contextBridge.exposeInMainWorld("x", o200);`)
	channels := slices.DeleteFunc(factsOf(t, compiled(t, source.String())), func(f overview.Fact) bool { return f.Kind != overview.IPC })
	if len(channels) == 0 || slices.ContainsFunc(channels, func(f overview.Fact) bool { return !f.Computed }) {
		t.Errorf("the channel should be listed as computed: %+v", channels)
	}
}
