// Package apis knows what the functions of Electron, Node and common packages mean, from the table in apis.txt.
package apis

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/jscls/jscls/internal/base/lazy"
	"github.com/jscls/jscls/internal/js/flow"
)

//go:embed apis.txt
var source string

// Special places among a call's arguments.
const (
	None = -1
	Last = -2
)

// API is one line of the table, for one function.
type API struct {
	Fact, Sink, Source string
	Value, Handler     int
	Keys               []string
	// In are the arguments that a sink uses; nil for all.
	In []int
	// Input is the first parameter of the handler that is outside input, or None. With AndLater the rest are too.
	Input    int
	AndLater bool
}

// Default is the value of a web preference from one major version of Electron on. Before, it was the opposite.
type Default struct {
	Value bool
	Since int
}

type table struct {
	types     map[string]string
	functions map[string]*API
	receivers map[string]bool
	powerful  map[string]bool
	defaults  map[string]Default
}

var data = sync.OnceValue(func() *table {
	t := &table{map[string]string{}, map[string]*API{}, map[string]bool{}, map[string]bool{}, map[string]Default{}}
	for line := range strings.Lines(source) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "type":
			for _, way := range words[2:] {
				t.types[way] = words[1]
			}
		case words[0] == "powerful":
			for _, name := range words[1:] {
				t.powerful[name] = true
			}
		case words[0] == "default":
			t.defaults[words[1]] = Default{words[2] == "true", number(words[3])}
		default:
			t.addFunctions(strings.Split(line, "|"))
		}
	}
	return t
})

func number(text string) int {
	if special, isSpecial := map[string]int{"none": None, "last": Last}[text]; isSpecial {
		return special
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		panic("apis.txt: " + err.Error())
	}
	return n
}

func (t *table) addFunctions(columns []string) {
	api, usesAll := &API{Handler: None, Input: None}, false
	for attribute := range strings.FieldsSeq(columns[2]) {
		switch name, value, _ := strings.Cut(attribute, "="); name {
		case "fact":
			api.Fact = value
		case "sink":
			api.Sink = value
		case "source":
			api.Source = value
		case "value":
			api.Value = number(value)
		case "handler":
			api.Handler = number(value)
		case "keys":
			api.Keys = strings.Split(value, ",")
		case "input":
			value, api.AndLater = strings.CutSuffix(value, "+")
			api.Input = number(value)
		case "in":
			for index := range strings.SplitSeq(value, ",") {
				if usesAll = index == "all"; !usesAll {
					api.In = append(api.In, number(index))
				}
			}
		default:
			panic("apis.txt: unknown attribute " + name)
		}
	}
	if api.In == nil && !usesAll {
		api.In = []int{api.Value}
	}
	for receiver := range strings.FieldsSeq(columns[0]) {
		receiver = strings.TrimSuffix(receiver, ".")
		t.receivers[receiver] = true
		for method := range strings.FieldsSeq(columns[1]) {
			if method != "()" && method != flow.AnyKey {
				method = "." + method
			}
			t.functions[receiver+method] = api
		}
	}
}

// DefaultOf says what a web preference is if it is not set.
func DefaultOf(option string) (Default, bool) {
	d, isKnown := data().defaults[option]
	return d, isKnown
}

// Registrations are the methods whose callers most need to be told apart.
var Registrations = map[string]bool{
	"handle": true, "handleOnce": true, "invoke": true, "exposeInMainWorld": true, "setWindowOpenHandler": true,
}

var (
	stepPattern = lazy.Regexp(`\(\)|\[\]|(<[^<>]*>)?=>\d+|\.[^.(\[<=]*`)
	listeners   = map[string]bool{
		".on": true, ".once": true, ".addListener": true, ".prependListener": true, ".prependOnceListener": true, ".addEventListener": true,
	}
)

// PackageOf leaves out the file within a package, which a bundle does not keep.
func PackageOf(module string) string {
	parts := strings.Split(module, "/")
	switch {
	case module == "@electron/remote/main":
		return module
	case strings.HasPrefix(module, "."):
		return module
	case strings.HasPrefix(module, "@"):
		return strings.Join(parts[:min(len(parts), 2)], "/")
	}
	return parts[0]
}

// follow gives the shortest name of what a step leads to.
func (t *table) follow(name, step string) string {
	switch {
	case step == ".prototype":
		step = "()"
	case listeners[step]:
		step = ".on"
	case len(step) > 1 && strings.Trim(step[1:], "0123456789") == "":
		step = flow.AnyKey
	}
	ways := []string{name + step, "*" + step, name + "*"}
	if _, parameter, isCallback := strings.Cut(step, "=>"); isCallback {
		ways = append(ways, name+"<*>=>"+parameter)
	}
	for _, way := range ways {
		if known, isKnown := t.types[way]; isKnown {
			return known
		}
	}
	return name + step
}

// split gives the names of an External and of what it is a step from, and that step.
func (t *table) split(v *flow.Value) (name, receiver, last string) {
	name = PackageOf(v.Module)
	if known, isKnown := t.types[name]; isKnown {
		name = known
	}
	for _, step := range stepPattern().FindAllString(v.Text, -1) {
		name, receiver, last = t.follow(name, step), name, step
	}
	return name, receiver, last
}

// Name is what people call an External.
func Name(v *flow.Value) string {
	name, receiver, last := data().split(v)
	if name == receiver && last != "()" {
		name += last
	}
	return shown(name)
}

func shown(name string) string {
	if name == "electron" {
		return name
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "electron."), ".")
}

// IsPowerful reports whether a value can start a process, run code, open a link or use IPC.
func IsPowerful(v *flow.Value) bool {
	if v.Kind != flow.External || v.Call != nil {
		return false
	}
	t := data()
	name, receiver, last := t.split(v)
	api := t.functions[receiver+last]
	return t.powerful[name] && receiver != name || t.powerful[receiver] && api != nil && (api.Sink == "process" || api.Sink == "eval")
}

// IsWatched reports whether an External is powerful, or is given a handler of outside input or a bridge.
func IsWatched(v flow.Value) bool {
	if v.Module == "" {
		return v.Text == ".eval"
	}
	t := data()
	_, receiver, last := t.split(&v)
	api := t.functions[receiver+last]
	return listeners[last] && t.receivers[receiver] || api != nil && (api.Input != None || api.Fact == "bridge") || IsPowerful(&v)
}
