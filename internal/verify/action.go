package verify

// action is something that the program around a function could observe. Both sides must
// take the same actions, in the same order, on the same operands.
type action uint8

const (
	noAction action = iota
	returning
	throwing // out of the function
	spinning
	debugging
	checkingInitialized
	loadingGlobal
	storingGlobal
	deletingName
	loadingInWith
	storingInWith
	getting
	setting
	deleting
	gettingSuper
	settingSuper
	calling
	constructing
	constructingParent
	importing
	adding
	calculating
	comparing
	comparingLoosely
	convertingToNumber
	convertingToNumeric
	convertingToString
	convertingToKey
	convertingToObject
	creatingArray
	appending
	spreadingIntoArray
	creatingObject
	definingInLiteral
	definingAccessor
	settingPrototype
	spreadingIntoObject
	takingRest
	definingField
	definingClass
	listingKeys
	askingForKey
	takingKey
	adaptingIterator
	awaiting
	yielding
	starting
	addingResource
	disposing
	notingDisposalError
)

// The ways in which a suspended function goes on, as V8 numbers them.
const (
	resumeNext = iota
	resumeReturn
	resumeThrow
)

type actionTraits struct {
	does string
	// operands names them for messages. The last stands for all after it.
	operands []string
	result   types
	// isQuiet says that it runs no other code and cannot throw.
	isQuiet bool
	// ends says that nothing follows it.
	ends bool
	// resumptions are the ways to go on, besides resumeNext.
	resumptions []int
}

func words(list ...string) []string { return list }

var actions = [...]actionTraits{
	noAction:            {},
	returning:           {does: "returns", operands: words("value"), ends: true},
	throwing:            {does: "throws", operands: words("value"), ends: true},
	spinning:            {does: "loops for ever", ends: true},
	debugging:           {does: "stops in the debugger", isQuiet: true},
	checkingInitialized: {does: "checks that a variable is initialized", operands: words("variable")},
	loadingGlobal:       {does: "reads a global", operands: words("name", "use of typeof"), result: isAnything},
	storingGlobal:       {does: "writes a global", operands: words("name", "value", "strictness")},
	deletingName:        {does: "deletes a variable", operands: words("name", "scope"), result: isBoolean},
	loadingInWith:       {does: "reads a name inside `with`", operands: words("name", "scope", "use"), result: isAnything},
	storingInWith:       {does: "writes a name inside `with`", operands: words("name", "scope", "value", "strictness")},
	getting:             {does: "reads a property", operands: words("object", "key"), result: isAnything},
	setting:             {does: "writes a property", operands: words("object", "key", "value", "strictness")},
	deleting:            {does: "deletes a property", operands: words("object", "key", "strictness"), result: isBoolean},
	gettingSuper:        {does: "reads a property of super", operands: words("key"), result: isAnything},
	settingSuper:        {does: "writes a property of super", operands: words("key", "value")},
	calling: {
		does: "makes a call", operands: words("form of arguments", "function", "receiver", "argument"), result: isAnything,
	},
	constructing: {
		does: "calls a constructor", operands: words("form of arguments", "constructor", "argument"), result: isObject,
	},
	constructingParent:  {does: "calls super", operands: words("form of arguments", "argument")},
	importing:           {does: "imports a module", operands: words("phase", "argument"), result: isPlainObject},
	adding:              {does: "adds", operands: words("left side", "right side"), result: isNumeric | isString},
	calculating:         {does: "calculates", operands: words("operator", "left side", "right side"), result: isNumeric},
	comparing:           {does: "compares", operands: words("operator", "left side", "right side"), result: isBoolean},
	comparingLoosely:    {does: "compares with ==", operands: words("left side", "right side"), result: isBoolean},
	convertingToNumber:  {does: "converts to a number", operands: words("value"), result: isNumber},
	convertingToNumeric: {does: "converts to a number or BigInt", operands: words("value"), result: isNumeric},
	convertingToString:  {does: "converts to a string", operands: words("value"), result: isString},
	convertingToKey:     {does: "converts to a key", operands: words("value"), result: isString | isSymbol},
	convertingToObject:  {does: "converts to an object", operands: words("value"), result: isObject},
	creatingArray:       {does: "makes an array", result: isPlainObject, isQuiet: true},
	appending:           {does: "adds to an array literal", operands: words("array", "element"), isQuiet: true},
	spreadingIntoArray:  {does: "spreads into an array", operands: words("array", "value")},
	creatingObject:      {does: "makes an object", operands: words("prototype"), result: isPlainObject, isQuiet: true},
	definingInLiteral: {
		does: "adds to an object literal", operands: words("object", "key", "value", "function name"), isQuiet: true,
	},
	definingAccessor: {
		does: "adds an accessor to an object literal", operands: words("object", "key", "function"), isQuiet: true,
	},
	settingPrototype:    {does: "sets a literal's prototype", operands: words("object", "prototype"), isQuiet: true},
	spreadingIntoObject: {does: "spreads into an object", operands: words("object", "value")},
	takingRest:          {does: "takes the rest of an object", operands: words("object", "key"), result: isPlainObject},
	definingField:       {does: "defines a field", operands: words("object", "key", "value")},
	definingClass: {
		does: "defines a class", operands: words("members", "constructor", "parent", "key or method"), result: isPlainObject,
	},
	listingKeys:      {does: "begins a for…in", operands: words("object"), result: isPlainObject},
	askingForKey:     {does: "tests for the end of a for…in", operands: words("loop"), result: isBoolean, isQuiet: true},
	takingKey:        {does: "takes the next key of a for…in", operands: words("object"), result: isString | isUndefined},
	adaptingIterator: {does: "makes an iterator asynchronous", operands: words("iterator"), result: isPlainObject},
	awaiting:         {does: "awaits", operands: words("value"), result: isAnything, resumptions: []int{resumeThrow}},
	yielding: {
		does: "yields", operands: words("value"), result: isAnything, resumptions: []int{resumeReturn, resumeThrow},
	},
	starting:            {does: "waits for the first call of next", isQuiet: true},
	addingResource:      {does: "takes a resource for `using`", operands: words("declaration", "value")},
	disposing:           {does: "disposes of resources", operands: words("error"), result: isAnything},
	notingDisposalError: {does: "keeps an error of disposing", operands: words("error"), isQuiet: true},
}

func (a action) changesWorld() bool { return !actions[a].isQuiet && a != checkingInitialized }

// The forms in which a call gets its arguments.
var (
	plainArguments = named("one by one", isString)
	lastIsSpread   = named("last is spread", isString)
	inOneArray     = named("in one array", isString)
)

// derivation is a way to make a value of others that nothing can observe.
type derivation = action

const (
	incremented derivation = iota
	decremented
	negated
	inverted
	typeOf
	iteratorResult
	receiverInWith
	directEval
	getterOf
	setterOf
)
