package flow

import (
	"strconv"
	"strings"
)

// mostSteps bounds the path of an External.
const mostSteps = 12

func (a *Analysis) external(module, path string, steps uint8) *Value {
	if alias, isAlias := globalAliases[path]; isAlias && module == "" {
		path, steps = alias, 1
	}
	key := externalKey{module, path}
	v := a.externals[key]
	if v == nil {
		v = &Value{Kind: External, Module: module, Text: path, steps: steps}
		v.isWatched = a.options.Watch != nil && a.options.Watch(*v)
		// There is only one of what is reached without a call, so what is stored in it can be found again.
		if !strings.ContainsAny(path, "(=[") {
			v.object = &object{}
		}
		a.externals[key] = v
	}
	return v
}

// Other ways to reach the same thing.
var globalAliases = map[string]string{
	".globalThis": "", ".global": "", ".window": "", ".self": "",
	".process.mainModule.require": ".require", ".require.main.require": ".require", ".process.getBuiltinModule": ".require",
	".__non_webpack_require__": ".require",
}

// moduleNamed gives the modules that have several names one.
func (a *Analysis) moduleNamed(specifier string) *Value {
	switch specifier = strings.TrimPrefix(specifier, "node:"); specifier {
	case "":
		return a.unknown
	case "process":
		return a.step(a.global, ".process")
	case "electron/main", "electron/renderer", "electron/common", "electron/utility", "@electron/remote":
		specifier = "electron"
	}
	return a.external(specifier, "", 0)
}

// step leads on from an External.
func (a *Analysis) step(v *Value, step string) *Value {
	const longest = 300
	switch a.steps += 2; {
	case v.steps >= mostSteps || len(v.Text)+len(step) > longest:
		return a.unknown
	case v.Text == "" && (step == ".default" && v.Module != "" || step == ".remote" && v.Module == "electron"):
		return v
	}
	return a.external(v.Module, v.Text+step, v.steps+1)
}

func (a *Analysis) member(v, key *Value) *Value {
	if key == nil || key.Kind != Text {
		return a.step(v, AnyKey)
	}
	return a.step(v, "."+key.Text)
}

// memberOfUnknown knows one property by its name: a window is often handed over in ways that cannot be followed, but
// its webContents is nothing else's.
func (a *Analysis) memberOfUnknown(key *Value) *Value {
	if key != nil && key.Text == "webContents" {
		return a.external("electron", ".BrowserWindow().webContents", 3)
	}
	return a.unknown
}

// A module is what CommonJS gives a file, and what requiring the file gives.
type module struct {
	object, first *Value
	exports       Cell
}

func (a *Analysis) newModule() *module {
	m := &module{object: a.newObject(nil, false), first: a.newObject(nil, false)}
	initial := a.newCell()
	a.define(m.object, slot{key: a.text("exports"), from: initial}, true)
	a.define(m.object, slot{kind: hiddenSlot, key: a.text("require"), from: a.cellOf(a.step(a.global, ".require"))}, true)
	m.exports = a.field(m.object, a.text("exports"), true)
	// An empty object that was replaced would make each export seem as if it might be missing.
	a.later(spelling, func() {
		if len(m.first.slots) > 0 || len(a.cells[m.exports].values) == 0 {
			a.add(initial, m.first)
		}
	})
	return m
}

func (a *Analysis) require(from *Unit, specifier, to Cell, at site) {
	a.eachText(specifier, func(v *Value) {
		var target *Unit
		switch {
		case v.isNothing():
			return
		case v.Kind != Text || v.Partial:
			a.add(to, a.unknown)
			return
		case a.options.Resolve != nil:
			target = a.options.Resolve(from, v.Text)
		}
		if target == nil {
			a.add(to, a.moduleNamed(v.Text))
			return
		}
		target.joins = true
		a.connect(target.module.exports, to, viaCopy, at)
	})
}

// defaultImport gives a CommonJS module's exports to an import of its default.
func (a *Analysis) defaultImport(exports, to Cell) {
	a.watch(exports, func(v *Value) {
		a.later(spelling, func() {
			if v.Kind >= Function && len(a.cells[a.field(v, a.text("default"), false)].values) == 0 {
				a.add(to, v)
			}
		})
	})
}

// export lets code outside the app call the functions in a cell, and those in its objects.
func (a *Analysis) export(c Cell) { a.release(c, false) }

// release hands a cell's values to code that cannot be seen, which may also change them.
func (a *Analysis) release(c Cell, mayChange bool) {
	a.watch(c, func(v *Value) {
		if v.Kind < Function || v.isHanded || v.isExported && !mayChange {
			return
		}
		if v.isExported, v.isHanded = true, mayChange; v.Kind == Function {
			a.later(opening, func() { a.supply(v) })
		}
		read := func(s slot) {
			if s.kind != prototypeSlot && s.kind != hiddenSlot {
				a.later(running, func() { a.release(s.from, mayChange) })
			}
			if mayChange && s.kind == namedSlot {
				a.doubt(s.from, a.field(v, s.key, false))
			}
		}
		v.readers = append(v.readers, read)
		for _, s := range v.slots {
			read(s)
		}
	})
}

// doubt makes a property Unknown too, if it is given a text or a literal. Unseen code seldom replaces methods and inner
// objects, and to doubt those would make nearly every call opaque.
func (a *Analysis) doubt(given, property Cell) {
	a.watch(given, func(v *Value) {
		if v.Kind < External {
			a.add(property, a.unknown)
		}
	})
}

// Loss is a watched External that goes where it cannot be followed.
type Loss struct {
	Site
	Value *Value
	// Into is the External that it is stored in; nil for anything else.
	Into *Value
}

func (a *Analysis) noteLosses(c Cell, at site, into *Value) {
	if into.Kind != External {
		into = nil
	}
	a.watch(c, func(v *Value) {
		if v.isWatched {
			a.losses = append(a.losses, Loss{a.siteOf(at), v, into})
		}
	})
}

func (a *Analysis) callExternal(c *Call, callee *Value) {
	name := callee.Module + callee.Text
	if key, isMethod := strings.CutPrefix(name, arrayPrototype); isMethod && methods[key] != nil {
		run := &methodRun{Analysis: a, Call: c}
		a.watch(c.This, func(receiver *Value) { methods[key](run, receiver) })
		return
	}
	if builtIn := functions[name]; builtIn != nil {
		builtIn(a, c)
		return
	}
	if callee.IsRequire() {
		a.require(c.Frame.Unit(), c.Arg(0), c.Result, c.at)
		return
	}
	result := a.step(callee, "()")
	if result.Kind == External {
		if c.identity == nil {
			c.identity = &object{}
		}
		own := *result
		own.object, own.cell, own.Call, own.Node = c.identity, 0, c, c.Node
		result = &own
	}
	if listens[c.Key] {
		a.connect(c.This, c.Result, viaCopy, c.at)
	} else {
		a.add(c.Result, result)
	}
	a.callUnseen(c, callee)
}

// callUnseen does what any function might with its arguments.
func (a *Analysis) callUnseen(c *Call, callee *Value) {
	if c.isAnswered, c.IsOpaque = true, true; callee.Kind == Unknown {
		a.add(c.Result, a.unknown)
	}
	// An emitter's listeners are called by emit.
	if callee.Module == "events" && listens[c.Key] {
		return
	}
	mayChange := !IsStandard(callee, c.Key)
	for _, argument := range c.Args {
		if a.fixed(argument) != nil && a.fixed(argument).Kind < Function {
			continue
		}
		a.watch(argument, func(v *Value) {
			switch {
			case v.Kind == Function && !v.closure.code.isClass:
				a.later(spelling, func() { a.callBack(c, callee, v) })
			case v.Kind >= Function && (mayChange || callee.isWatched):
				a.release(a.cellOf(v), mayChange)
			}
		})
	}
	if c.Rest != 0 && mayChange {
		a.release(c.Rest, true)
	}
}

// callbackArguments is how many arguments a callback is given that takes any number.
const callbackArguments = 4

func (a *Analysis) callBack(c *Call, callee, function *Value) {
	code := function.closure.code
	count := int(code.parameters)
	if code.hasRest || code.usesArguments {
		count += callbackArguments
	}
	event := ""
	if listens[c.Key] {
		if name, isKnown := a.Texts(c.Arg(0)).OneText(); isKnown && !strings.ContainsAny(name, "<>") {
			event = "<" + name + ">"
		}
	}
	arguments := make([]Cell, count)
	for i := range arguments {
		if arguments[i] = a.newCell(); callee.Kind == External {
			a.add(arguments[i], a.step(callee, event+"=>"+strconv.Itoa(i)))
		} else {
			a.add(arguments[i], a.unknown)
		}
	}
	c.Callbacks = append(c.Callbacks, a.inner(c, Call{Callee: a.cellOf(function), Args: arguments, isWatched: callee.isWatched}))
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	listens = setOf("on once addListener prependListener prependOnceListener addEventListener")

	hostModules = setOf(`electron assert async_hooks buffer child_process cluster console crypto dgram dns events fs
		fs/promises http http2 https module net original-fs os path path/posix path/win32 perf_hooks querystring readline stream
		stream/promises string_decoder timers timers/promises tls tty url util v8 vm worker_threads zlib`)

	standardMethods = setOf(`at charAt charCodeAt codePointAt concat endsWith every exec filter find findIndex findLast flat
		flatMap forEach has hasOwnProperty includes indexOf join lastIndexOf localeCompare map match matchAll normalize padEnd
		padStart reduce repeat replace replaceAll search slice some split startsWith substr substring test toFixed toJSON
		toLocaleLowerCase toLocaleString toLocaleUpperCase toLowerCase toString toUpperCase trim trimEnd trimStart valueOf
		keys values entries get pop shift sort reverse splice`)
)

// IsStandard reports whether a callee that cannot be seen into belongs to the language, Node or Electron. Those keep
// nothing, and change no object that they are given. An unknown one is judged by its name as a method.
func IsStandard(callee *Value, key string) bool {
	if callee.Kind != External {
		return standardMethods[key]
	}
	return callee.Module == "" || hostModules[callee.Module]
}
