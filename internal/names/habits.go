package names

import (
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
)

// This file is what programmers usually call things.

// Entries that stand for a rule instead of a name.
const (
	element   = "<element>"   // of the receiver
	same      = "<same>"      // as the receiver
	settled   = "<settled>"   // the value of the promise that is the receiver
	keyed     = "<keyed>"     // after the first argument, if that is a string
	converted = "<converted>" // as the first argument
)

// table reads lines of `value: key key …`.
// builtIns would mislead a reader as names of variables, even where they hide nothing.
var builtIns = table(`
	builtIn: Array Boolean Date Error EvalError Function JSON Map Math Number Object Promise Proxy RangeError ReferenceError
	builtIn: Reflect Set String Symbol SyntaxError TypeError URIError WeakMap WeakSet`)

func table(text string) map[string]string {
	entries := map[string]string{}
	for line := range strings.Lines(text) {
		value, keys, _ := strings.Cut(line, ":")
		for key := range strings.FieldsSeq(keys) {
			entries[key] = strings.TrimSpace(value)
		}
	}
	return entries
}

// lists is a table whose values are several words.
func lists(text string) map[string][]string {
	entries := map[string][]string{}
	for key, value := range table(text) {
		entries[key] = strings.Fields(value)
	}
	return entries
}

func set(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		words[word] = true
	}
	return words
}

// results are by the function that gives them.
var results = table(`
	<same>: slice filter concat sort reverse toSorted trim trimStart trimEnd toLowerCase toUpperCase replace replaceAll clone bind
	<element>: find findLast pop shift at
	<keyed>: get getItem getAttribute getElementById getPath header
	<converted>: assign freeze from structuredClone promisify
	response: fetch request post axios
	data: json parse
	text: text toString String substring substr padStart padEnd toFixed repeat
	json: stringify
	joined: join
	parts: split
	match: match exec
	matches: matchAll test
	index: indexOf lastIndexOf findIndex search
	keys: keys ownKeys getOwnPropertyNames
	values: values
	entries: entries
	mapped: map flatMap
	results: all allSettled
	promise: then catch finally
	number: Number parseInt parseFloat
	code: charCodeAt codePointAt
	char: charAt fromCharCode fromCodePoint
	now: now
	timer: setTimeout setInterval setImmediate
	content: readFile readFileSync
	files: readdir readdirSync
	stats: stat statSync lstat lstatSync fstat fstatSync
	exists: existsSync has includes
	child: spawn fork execFile
	output: execSync execFileSync spawnSync
	digest: digest
	buffer: alloc allocUnsafe arrayBuffer
	element: querySelector closest
	elements: querySelectorAll
	step: next
	prototype: getPrototypeOf
	descriptor: getOwnPropertyDescriptor
	object: create Object
	directory: dirname cwd
	fileName: basename
	extension: extname
	min: min
	max: max
	rounded: floor ceil round trunc
	random: random
	app: express
	router: Router
	symbol: Symbol`)

// owners are by a property that is read from them.
var owners = table(`
	list: push pop shift unshift splice forEach map filter reduce some every join sort
	text: charAt charCodeAt codePointAt toLowerCase toUpperCase trim split substring substr startsWith endsWith replace padStart match
	promise: then catch
	error: stack errno
	response: statusCode statusText ok json setHeader writeHead
	event: preventDefault stopPropagation sender returnValue
	element: appendChild classList innerHTML textContent setAttribute tagName
	node: kind parent childNodes nodeType
	stream: pipe
	emitter: emit once
	pattern: test lastIndex
	set: add
	map: has
	date: getTime getFullYear toISOString
	number: toFixed
	fn: apply call bind
	win: webContents loadURL loadFile
	stats: isDirectory isFile
	buffer: readUInt8 readUInt32LE readUInt32BE byteLength subarray`)

// usualArguments are by the function that they are passed to.
var usualArguments = lists(`
	url options: fetch loadURL openExternal
	filePath: readFile readFileSync existsSync statSync unlinkSync createReadStream createWriteStream dirname basename extname
	filePath data: writeFile writeFileSync appendFileSync
	directory: readdir readdirSync mkdir mkdirSync
	callback delay: setTimeout setInterval
	timer: clearTimeout clearInterval
	event listener: on once off addListener removeListener addEventListener removeEventListener
	key: get has delete hasOwnProperty getItem
	key value: set setItem
	start end: slice substring subarray
	index: charAt charCodeAt codePointAt
	object: keys entries values getPrototypeOf getOwnPropertyNames
	object key descriptor: defineProperty getOwnPropertyDescriptor
	thisArg args: apply
	message: Error TypeError RangeError
	text: parseInt parseFloat test exec
	error: reject
	command: execSync spawn`)

// usualCallbacks are by the function that is given them. A name after ? yields to any better one.
var usualCallbacks = lists(`
	resolve reject: Promise
	<element> ?index ?list: map forEach filter find findIndex findLast some every flatMap each
	accumulator <element> ?index: reduce reduceRight
	a b: sort toSorted
	<settled>: then
	error: catch
	match: replace replaceAll
	req res next: createServer use
	error data: readFile
	error files: readdir
	error stats: stat lstat
	error stdout stderr: exec execFile
	error: writeFile mkdir unlink
	event: handle handleOnce addEventListener
	?event: on once`)

// usualListeners are by the event.
var usualListeners = lists(`
	error: error uncaughtException
	reason: unhandledRejection
	chunk: data
	code signal: exit
	socket: connection
	line: line
	req res: request`)

var routeMethods = set("get post put patch delete all")

// callbackParameters are those of a function that is a call's argument.
func callbackParameters(call *ast.Node, argument int) []string {
	callee, first := call.Callee(), call.Args()[0]
	method := keyOf(callee)
	isListener := (method == "on" || method == "once") && first.Is(ast.String)
	switch {
	case method == "then" && argument == 1:
		return usualCallbacks["catch"]
	case isListener && callee.Is(ast.Member) && strings.HasPrefix(keyOf(callee.Object()), "ipc"):
		return usualCallbacks["handle"]
	case isListener && usualListeners[first.Text()] != nil:
		return usualListeners[first.Text()]
	case routeMethods[method] && first.Is(ast.String) && strings.HasPrefix(first.Text(), "/"):
		return usualCallbacks["use"]
	case method == "use" && len(call.Parts()[argument+1].Func().Params) != 3:
		return nil
	}
	return usualCallbacks[method]
}

var instances = table(`
	win: BrowserWindow
	pattern: RegExp
	controller: AbortController
	emitter: EventEmitter
	params: URLSearchParams
	bytes: Uint8Array
	view: DataView`)

var modules = table(`
	childProcess: child_process
	fsPromises: fs/promises
	packageJson: ./package.json ../package.json ../../package.json`)

// standIns are for words that a variable cannot have, or that would hide a literal.
var standIns = table(`
	defaultValue: default
	className: class
	fn: function
	args: arguments
	pkg: package
	self: this
	created: new
	remove: delete
	isStatic: static
	isPrivate: private
	isPublic: public
	undefinedValue: undefined
	nan: NaN
	infinity: Infinity
	regExp: RegExp`)

// alternatives come before a number is put after a name.
var alternatives = lists(`
	j k l m n: i
	innerError: error`)

// shortForms stand in for names that a function further out has used up.
var shortForms = map[string]string{
	"value": "val", "object": "obj", "result": "res", "text": "str", "number": "num", "options": "opts", "list": "arr",
	"callback": "cb", "index": "idx", "error": "err", "fn": "func",
}

var literalNames = [256]string{
	ast.True: "flag", ast.False: "flag", ast.Number: "number", ast.BigInt: "number", ast.String: "text",
	ast.Template: "text", ast.RegExp: "pattern", ast.Array: "list", ast.Object: "object", ast.Closure: "fn",
	ast.Class: "Class", ast.Yield: "received",
}

var operatorResults = [256]string{
	ast.Add: "sum", ast.Subtract: "difference", ast.Multiply: "product", ast.Divide: "ratio",
	ast.Remainder: "remainder", ast.Power: "power", ast.BitOr: "bits", ast.BitXor: "bits", ast.BitAnd: "masked",
	ast.ShiftLeft: "shifted", ast.ShiftRight: "shifted", ast.ShiftRightUnsigned: "shifted",
	ast.Equal: "isEqual", ast.StrictEqual: "isEqual", ast.NotEqual: "differs", ast.StrictNotEqual: "differs",
	ast.Less: "isLess", ast.LessOrEqual: "isAtMost", ast.Greater: "isGreater", ast.GreaterOrEqual: "isAtLeast",
	ast.InstanceOf: "isInstance", ast.In: "hasKey", ast.Not: "flag", ast.Negate: "negated", ast.Plus: "number",
	ast.BitNot: "bits", ast.TypeOf: "type", ast.Delete: "deleted",
}

// pluralEndings are tried in order. One that stays as it is marks a word that is not plural.
var pluralEndings = [][2]string{
	{"hildren", "hild"}, {"ndices", "ndex"}, {"ookies", "ookie"}, {"aches", "ache"}, {"liases", "lias"}, {"List", ""},
	{"Array", ""}, {"Queue", ""}, {"Stack", ""}, {"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"},
	{"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"ias", "ias"}, {"s", ""},
}

// getters are verbs whose object is what they return.
var getters = set(`get create make build find load read fetch compute calculate generate to as open lookup new require
	extract select pick take ensure acquire use collect gather determine detect choose init list query allocate start`)

var prepositions = set("By From For Of With In At If Or And On As To")

var participles = table(`
	parsed: parse
	resolved: resolve
	normalized: normalize
	formatted: format
	encoded: encode
	decoded: decode
	encrypted: encrypt
	decrypted: decrypt
	compiled: compile
	converted: convert
	merged: merge
	loaded: load
	cloned: clone
	escaped: escape
	rendered: render
	serialized: serialize
	transformed: transform
	visited: visit
	updated: update
	wrapped: wrap
	connection: connect`)
