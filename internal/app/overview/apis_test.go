//go:build !wine

package overview_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/app/overview"
	"github.com/jscls/jscls/internal/testing/apptest"
	"github.com/jscls/jscls/internal/testing/nodetest"
)

const imports = `const { app, autoUpdater, BrowserWindow, contextBridge, ipcMain, ipcRenderer, net, protocol, session, shell, webContents } = require("electron");
	const cp = require("node:child_process"), fs = require("fs"), own = session.defaultSession, given = () => process.argv[2];
`

// rows has all the facts of each source but its modules and exports, as "kind value", with " | detail" where that is
// more than the function's name.
var rows = map[string]string{
	// Electron
	`exports.f = (w) => { w.loadFile("a.html"); w.webContents.loadURL(given()); }`:                                        "url ?; page a.html",
	`own.protocol.handle("a", () => 1); session.fromPartition("x").protocol.registerFileProtocol("b", () => 1)`:           "listen a; listen b",
	`protocol.registerSchemesAsPrivileged([{ scheme: "a", privileges: { bypassCSP: true, secure: false } }])`:             "listen a | protocol.registerSchemesAsPrivileged bypassCSP",
	`exports.f = (w) => { w.webContents.setWindowOpenHandler(() => 1); w.webContents.on("will-navigate", () => 1); }`:     "navigation window-open; navigation will-navigate",
	`own.setPermissionRequestHandler(() => 1); own.on("select-usb-device", () => 1)`:                                      "permission setPermissionRequestHandler; permission select-usb-device",
	`own.setCertificateVerifyProc(() => 1); app.on("certificate-error", () => 1)`:                                         "certificate setCertificateVerifyProc; certificate certificate-error",
	`process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0"`:                                                                      "certificate NODE_TLS_REJECT_UNAUTHORIZED | set to 0; env NODE_TLS_REJECT_UNAUTHORIZED",
	`app.commandLine.appendSwitch("a"); app.commandLine.appendSwitch("b", "9222")`:                                        "switch a; switch b | app.commandLine.appendSwitch with 9222",
	`require("@electron/remote/main").initialize(); require("@electron/remote").shell.openExternal("a")`:                  "switch initialize; open a",
	`own.webRequest.onHeadersReceived((d, done) => done({ policy: "default-src 'self'" }))`:                               "csp onHeadersReceived; csp default-src 'self'",
	`own.setPreloads(["a.js"]); own.registerPreloadScript({ type: "frame", filePath: "b.js" })`:                           "preload a.js; preload b.js",
	`app.on("open-url", () => 1).on("second-instance", () => 1); app.setAsDefaultProtocolClient("a")`:                     "listen a; deeplink second-instance; deeplink open-url",
	`autoUpdater.setFeedURL({ url: "a" }); require("electron-updater").autoUpdater.setFeedURL(given())`:                   "update a; update ?",
	`app.on("web-contents-created", (e, c) => { c.executeJavaScript("a"); c.ipc.handle("b", () => 1); })`:                 "ipc b; eval a",
	`webContents.getAllWebContents().forEach((c) => c.send("a")); BrowserWindow.getAllWindows()[0].webContents.send("b")`: "ipc a; ipc b",
	`ipcMain.handle("a", (event) => event.senderFrame.executeJavaScript("b")); ipcMain.prependListener("c", () => 1)`:     "ipc a; ipc c; eval b",
	`own.on("will-download", (e, item) => item.setSavePath("a"))`:                                                         "navigation will-download; file a",
	`module.exports = (bus) => bus.handle("a", () => 1)`:                                                                  "ipc a",
	// Tables and bundlers' wrappers
	`for (const [c, h] of Object.entries({ a() {}, b() {} })) ipcMain.handle(c, h)`: "ipc a; ipc b",
	`var m = { 7(e) { e.exports = require("electron"); }, 8(e, t, r) { r(7).ipcMain.handle("a", () => 1); } }, c = {};
	 function n(r) { var o = c[r]; if (o !== undefined) return o.exports; o = c[r] = { exports: {} }; m[r](o, o.exports, n); return o.exports; } n(8);`: "ipc a",
	`var wrap = (cb, mod) => function () { return mod || (0, cb[Object.getOwnPropertyNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports; };
	 var load = wrap({ "c.js"(exports) { exports.A = "a"; } }); ipcMain.handle(load().A, () => 1);`: "ipc a",
	`function namespace(e) { const n = Object.create(null); for (const k in e) if (k !== "default") Object.defineProperty(n, k, { get: () => e[k] }); return n; }
	 namespace(fs).rmSync("a")`: "file a",
	// Node and packages
	`cp.spawn("a", { shell: true }); cp.spawn("b", { shell: false }); require("execa")("c")`:                             "process a | child_process.spawn in a shell; process b; process c",
	`const run = (tool, list) => cp.exec([tool, ...list].join(" ")); exports.f = (x) => run("a", ["-t", x])`:             "process a -t ${…}",
	`import("child_process").then((m) => m.exec("a")); process.getBuiltinModule("child_process").exec("b")`:              "process a; process b",
	`fs.promises.readFile("a"); require("fs/promises").rm("b"); new (require("worker_threads").Worker)("c")`:             "worker c; file a; file b",
	`const { createServer } = require("net"); createServer().listen(1, "127.0.0.1"); createServer().listen({ port: 2 })`: "listen 1 | net.Server().listen on 127.0.0.1; listen 2 | net.Server().listen on every interface",
	`const { Server } = require("ws"); new Server({ port: 1 }); new Server({ port: 2, host: "::1" })`:                    "listen 1 | ws.Server on every interface; listen 2 | ws.Server on ::1",
	`require("dgram").createSocket("udp4").bind(53)`:                                                                     "listen 53 | socket.bind on every interface",
	`const router = require("express")(); router.get("/a", () => 1); router.get("setting")`:                              "route /a",
	`require("tls").connect({ host: "a" }); require("https").request({ hostname: "b" })`:                                 "socket a; url b",
	`require("axios").create({ baseURL: "https://me:secret@a" }).get("/b")`:                                              "url /b; url https://me:***@a; url https://me:***@a",
	`const word = (i) => ["log", "https://a"][i - 7]; console[word(7)](word(8), "see " + word(8))`:                       "url https://a",
	`const open = (url) => console.log("opening " + url); open("https://a")`:                                             "url https://a",
	// Powerful values out of sight
	`exports.f = (name) => cp[name]("a")`:         "process a; unfollowed child_process",
	`["a"].forEach(cp.exec)`:                      "process a",
	`Reflect.apply(cp.exec, cp, ["a"])`:           "process a",
	`globalThis.g = cp`:                           "unfollowed child_process | is stored in the global object",
	`require("other")({ run: cp.exec })`:          "unfollowed child_process.exec | is given to other",
	`exports.f = (o) => { o.bus = ipcRenderer; }`: "unfollowed ipcRenderer | is stored out of sight",
	`require("./gone")`:                           "unread ./gone is required, and is not among the files",
}

func TestRowsOfEachAPI(t *testing.T) {
	var sources []string
	for source := range rows {
		sources = append(sources, imports+source)
	}
	for i, data := range nodetest.Compile(t, sources...) {
		source := strings.TrimPrefix(sources[i], imports)
		want := strings.Split(rows[source], "; ")
		for _, code := range []*modules.Code{apptest.Cache(t, "app.jsc", data), apptest.Script(t, "app.js", sources[i])} {
			var got []string
			for _, fact := range factsOf(t, code) {
				if fact.Kind == overview.Require || fact.Kind == overview.Export {
					continue
				}
				if fact.Handler = (modules.Place{}); len(got) >= len(want) || !strings.Contains(want[len(got)], " | ") {
					fact.Detail = ""
				}
				got = append(got, fact.Kind+" "+describe(fact))
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s gives %q:\n%s", code.Name, got, source)
			}
		}
	}
}

func TestTheOptionsThatApply(t *testing.T) {
	const preferences = `const p = { sandbox: true }, o = { webPreferences: p }; `
	for _, c := range []struct {
		electron     int
		source, want string
	}{
		{30, `new BrowserWindow()`, "sandbox: not set (true: the default of Electron 30)"},
		{19, `new BrowserWindow()`, "sandbox: not set (false: the default of Electron 19)"},
		{0, `new BrowserWindow()`, "sandbox: not set (true from Electron 20 on)"},
		{30, `new BrowserWindow({ webPreferences: { nodeIntegration: true } })`, "sandbox: not set (false: nodeIntegration turns it off)"},
		{30, `new BrowserWindow({ webPreferences: { nodeIntegration: given() } })`, "sandbox: not set (off if nodeIntegration is on)"},
		{30, `new BrowserWindow({ nodeIntegration: true })`, "sandbox: not set (true: the default of Electron 30)"},
		{19, `app.enableSandbox(); new BrowserWindow()`, "sandbox: not set (true: if app.enableSandbox() has run)"},
		{30, preferences + `require("tweak")(o); new BrowserWindow(o)`, "sandbox: computed (true unless it is replaced)"},
		{30, preferences + `Object.assign(p, { sandbox: false }); new BrowserWindow(o)`, "sandbox: computed (true or false)"},
		{30, preferences + `delete p.sandbox; new BrowserWindow(o)`, "sandbox: computed (true or not set)"},
		{30, `const o = { webPreferences: {} }; require("lodash").merge(o, given()); new BrowserWindow(o)`, "sandbox: computed"},
		{30, `new BrowserWindow({ webPreferences: require("./preferences") })`, "sandbox: false"},
	} {
		code := []*modules.Code{apptest.Script(t, "app.js", imports+c.source), apptest.Script(t, "preferences.js", `module.exports = { sandbox: false };`)}
		facts, _ := overview.Facts(t.Context(), &modules.App{Code: code, Electron: c.electron}, overview.Options{})
		window := facts[slices.IndexFunc(facts, func(f overview.Fact) bool { return f.Kind == overview.Window })]
		if got := window.Options[2].String(); got != c.want {
			t.Errorf("got %q in Electron %d:\n%s", got, c.electron, c.source)
		}
	}
}

func TestABridgeLeadsToItsHandlers(t *testing.T) {
	main := compiled(t, imports+`ipcMain.handle("read", function read() {}); ipcMain.on("quit", function quit() {});`)
	preload := apptest.Script(t, "preload.js", imports+`const call = (channel) => (x) => ipcRenderer.invoke(channel, x);
		contextBridge.exposeInMainWorld("api", {
			read: call("read"), lost: call("lost"), quit() { ipcRenderer.send("quit"); }, any: (c) => ipcRenderer.send(c), raw: ipcRenderer,
		});`)
	var got []string
	for _, fact := range factsOf(t, main, preload) {
		for _, channel := range fact.Channels {
			got = append(got, strings.TrimSpace(fact.Value+" "+channel.Name+" "+channel.Handler.Name))
		}
	}
	want := []string{"api.read read read", "api.lost lost", "api.quit quit quit", "api.any (any channel)", "api.raw (any channel)"}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}
