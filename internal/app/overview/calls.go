package overview

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/flow"
	"github.com/jscls/jscls/internal/app/place"
	"github.com/jscls/jscls/internal/js/ast"
)

// A sink is a function whose calls are facts.
type sink struct {
	kind    string
	value   int // the argument that is the fact's value, or lastArgument
	handler int // the argument that is its handler, or 0
}

const lastArgument = -1

// sinks are keyed by a module and the steps from it, as in flow.Value.
var sinks = func() map[string]sink {
	all := map[string]sink{}
	add := func(s sink, objects, functions string) {
		for object := range strings.FieldsSeq(objects) {
			for function := range strings.FieldsSeq(functions) {
				all[strings.TrimSuffix(strings.TrimSuffix(object, "global")+"."+function, ".()")] = s
			}
		}
	}
	add(sink{IPC, 0, 1}, "electron.ipcMain electron.ipcRenderer webContents.ipc", "handle handleOnce on once addListener")
	add(sink{kind: IPC}, "electron.ipcRenderer", "send sendSync invoke postMessage sendToHost")
	add(sink{kind: IPC}, "webContents", "send postMessage")
	add(sink{kind: IPC}, "event", "reply senderFrame.send")
	add(sink{kind: Bridge}, "electron.contextBridge", "exposeInMainWorld")
	add(sink{kind: Bridge, value: 1}, "electron.contextBridge", "exposeInIsolatedWorld")
	add(sink{kind: Listen}, "http.createServer() https.createServer() net.createServer() tls.createServer() http2.createServer() "+
		"http2.createSecureServer() http.Server() https.Server() net.Server() express() koa() fastify()", "listen")
	add(sink{Listen, 0, 1}, "electron.protocol", "handle registerFileProtocol registerBufferProtocol registerStringProtocol registerHttpProtocol registerStreamProtocol")
	add(sink{kind: Listen}, "electron.app", "setAsDefaultProtocolClient")
	add(sink{kind: URL}, "global", "fetch WebSocket EventSource")
	add(sink{kind: URL}, "http https", "get request")
	add(sink{kind: URL}, "electron.net undici", "fetch request")
	add(sink{kind: URL}, "axios got", "() get post put patch delete head")
	add(sink{kind: URL}, "node-fetch ws", "()")
	add(sink{kind: URL}, "webContents electron.BrowserWindow()", "loadURL downloadURL")
	add(sink{kind: URL, value: 1}, ".XMLHttpRequest()", "open")
	add(sink{kind: Window}, "electron", "BrowserWindow BrowserView WebContentsView")
	add(sink{kind: Process}, "child_process", "exec execSync execFile execFileSync spawn spawnSync fork")
	add(sink{kind: Process}, "electron.utilityProcess", "fork")
	add(sink{kind: Eval}, "global", "eval")
	add(sink{kind: Eval, value: lastArgument}, "global", "Function")
	add(sink{kind: Eval}, "vm", "runInThisContext runInNewContext runInContext Script compileFunction SourceTextModule")
	add(sink{kind: Eval}, "webContents electron.webFrame", "executeJavaScript")
	add(sink{kind: Open}, "electron.shell", "openExternal openPath openItem")
	return all
}()

// sinkName shortens the many ways that lead to a window's contents, or to a message's event.
func sinkName(v flow.Value) string {
	name := v.Module + v.Text
	if v.Module != "electron" {
		return name
	}
	for _, way := range []string{".webContents.", "=>0.sender."} {
		if at := strings.LastIndex(name, way); at >= 0 {
			return "webContents." + name[at+len(way):]
		}
	}
	if before, after, isEvent := strings.Cut(name, "=>0."); isEvent && sinks[before].kind == IPC {
		return "event." + after
	}
	// These two hand back the emitter.
	for _, chained := range []string{".on()", ".once()"} {
		name = strings.ReplaceAll(name, chained, "")
	}
	return name
}

func (s *Survey) noteCall(n *ast.Node, in *ast.Function) {
	callees, site := s.flow.Callee(n, in)
	var names []string
	for _, callee := range callees {
		if callee.Kind == flow.External {
			names = append(names, sinkName(callee))
		}
	}
	// A window is often handed over in ways that cannot be followed, but its webContents is nothing else's.
	if method := n.Callee(); method.Kind == ast.Member && method.Object().Kind == ast.Member && method.Object().Key().Text() == "webContents" && !callees.Has(flow.Function) {
		names = append(names, "webContents."+method.Key().Text())
	}
	for _, name := range names {
		if to, ok := sinks[name]; ok {
			s.noteSink(to, strings.TrimPrefix(strings.TrimPrefix(name, "electron."), "."), site, place.Of(n, in))
		}
	}
}

func (s *Survey) noteSink(to sink, name string, site flow.Site, at place.Place) {
	if to.value == lastArgument {
		to.value = max(len(site.Call.Parts())-2, 0)
	}
	value, _ := site.Argument(to.value)
	next, _ := site.Argument(to.value + 1)
	for _, use := range s.uses(value, site.Call, site.In) {
		fact := Fact{Kind: to.kind, Detail: name, Handler: -1, Place: at}
		if to.handler > 0 {
			fact.Handler = s.handler(next, use.frame)
		}
		switch to.kind {
		case Window:
			s.noteWindow(fact, value, use)
		case Bridge:
			s.noteBridge(fact, value, next, use)
		case URL:
			// Those that are known are listed where they are written.
			s.add(slices.DeleteFunc(s.texts(fact, value, use), func(f Fact) bool { return urlPattern.MatchString(f.Value) })...)
		case Process:
			for _, command := range s.texts(fact, value, use) {
				s.add(s.withArguments(command, next, use.frame))
			}
		default:
			s.add(s.texts(fact, value, use)...)
		}
	}
}

// handler prefers the function that was given to a wrapper to the wrapper's own, which only passes the message on.
func (s *Survey) handler(n *ast.Node, frame *flow.Frame) int {
	if frame != nil && frame.Call != nil && n.Is(ast.Closure) {
		for _, argument := range frame.Call.Args() {
			if given := functionOf(s.flow.Values(argument, nil)); given >= 0 {
				return given
			}
		}
	}
	return functionOf(s.flow.Values(n, frame))
}

func (s *Survey) withArguments(command Fact, list *ast.Node, frame *flow.Frame) Fact {
	values := s.flow.Values(list, frame)
	if list != nil && !strings.HasSuffix(strings.TrimSuffix(command.Detail, "Sync"), ".exec") && !values.Has(flow.Function) && !values[0].Node.Is(ast.Object) {
		command.Detail += " with " + s.expression(s.flow.Source(list, frame))
	}
	return command
}

func (s *Survey) noteBridge(fact Fact, key, api *ast.Node, at use) {
	objects := s.flow.Values(api, at.frame)
	for _, root := range s.texts(fact, key, at) {
		if root.Handler = functionOf(objects); root.Handler < 0 && (len(objects) > 1 || !objects[0].Node.Is(ast.Object)) {
			root.Detail += " of " + s.expression(s.flow.Source(api, at.frame))
		}
		s.add(root)
		s.noteMembers(root, objects, 0)
	}
}

func (s *Survey) noteMembers(parent Fact, objects flow.Values, depth int) {
	const deepest = 3
	for _, object := range objects {
		if !object.Node.Is(ast.Object) || depth == deepest {
			continue
		}
		for _, property := range s.flow.Properties(object) {
			member := Fact{Kind: Bridge, Value: parent.Value + "." + property.Key, Computed: parent.Computed, Handler: -1, Place: parent.Place}
			if property.Computed {
				member.Value, member.Computed, member.Detail = member.Value+flow.Gap, true, s.expression(property.Node)
				s.add(member)
				continue
			}
			values := s.flow.Member(flow.Values{object}, property.Key)
			if member.Handler = functionOf(values); len(values) == 1 && values[0].Kind == flow.External {
				member.Detail = strings.TrimPrefix(values[0].Module+values[0].Text, ".")
			}
			s.add(member)
			// Objects that hold each other would multiply the rows at each level.
			if len(s.facts) < mostFacts {
				s.noteMembers(member, values, depth+1)
			}
		}
	}
}

const mostFacts = 100_000
