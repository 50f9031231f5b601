package helper

// Role is what a helper does. Those of one role take the same arguments.
type Role string

// Async functions and generators.
const (
	Awaiter            Role = "awaiter"            // (this, arguments, Promise, generator function)
	Async              Role = "async"              // (this, arguments, generator function)
	AsyncToGenerator   Role = "asyncToGenerator"   // (generator function), which gives a function
	AsyncGenerator     Role = "asyncGenerator"     // as Async; its body yields what it has awaited
	AwaitingGenerator  Role = "awaitingGenerator"  // as Async; it awaits what its body yields
	WrapAsyncGenerator Role = "wrapAsyncGenerator" // as AsyncToGenerator
	Await              Role = "await"              // (value), with or without `new`
	AsyncDelegate      Role = "asyncDelegate"      // (async iterator)
	AsyncIterator      Role = "asyncIterator"      // (iterable)
	YieldStar          Role = "yieldStar"          // (iterable)
	StateMachine       Role = "stateMachine"       // (this, body)
	Regenerator        Role = "regenerator"        // (), which gives {w, m}
	OldRegenerator     Role = "oldRegenerator"     // (), which gives {wrap, mark, keys}
	Keys               Role = "keys"               // (object), for a `for…in` in a state machine
	Values             Role = "values"             // (iterable)
)

// Classes.
const (
	Extends           Role = "extends"           // (class, base)
	ClassCallCheck    Role = "classCallCheck"    // (this, class)
	CreateClass       Role = "createClass"       // (class, members, static members)
	DefineMembers     Role = "defineMembers"     // (prototype or class, members)
	CreateSuper       Role = "createSuper"       // (class), which gives a function to call with `this`
	CallSuper         Role = "callSuper"         // (this, class, arguments)
	ConstructorReturn Role = "constructorReturn" // (this, result)
	AssertThis        Role = "assertThis"        // (this)
	WrapNativeSuper   Role = "wrapNativeSuper"   // (base)
	GetPrototypeOf    Role = "getPrototypeOf"    // (object)
	Get               Role = "get"               // (object, key, this)
	SuperGet          Role = "superGet"          // (class, key, this, flags)
	SuperGetOf        Role = "superGetOf"        // (prototype or class, this, key)
	DefineProperty    Role = "defineProperty"    // (object, key, value)
	PublicField       Role = "publicField"       // (object, key, value)
)

// Private members.
const (
	PrivateGet       Role = "privateGet"       // tsc: (object, state, kind, function or cell)
	PrivateSet       Role = "privateSet"       // tsc: (object, state, value, kind, function or cell)
	PrivateIn        Role = "privateIn"        // (state, object)
	MapGet           Role = "mapGet"           // (map, object)
	MapSet           Role = "mapSet"           // (map, object, value)
	MapAdd           Role = "mapAdd"           // (object, map, value); for swc the value is a descriptor
	SetAdd           Role = "setAdd"           // (object, set)
	CheckNew         Role = "checkNew"         // (object, map or set)
	AssertBrand      Role = "assertBrand"      // (set or class, object, result)
	BrandGet         Role = "brandGet"         // (set or class, object, getter)
	BrandSet         Role = "brandSet"         // (set or class, setter, object, value)
	CheckIn          Role = "checkIn"          // (object)
	MemberGet        Role = "memberGet"        // esbuild: (object, map or set, getter)
	MemberSet        Role = "memberSet"        // esbuild: (object, map or set, value, setter)
	MemberWrapper    Role = "memberWrapper"    // esbuild: (object, map or set, setter, getter), which gives {_}
	MethodGet        Role = "methodGet"        // (object, set, function)
	DescriptorGet    Role = "descriptorGet"    // swc: (object, map)
	DescriptorSet    Role = "descriptorSet"    // swc: (object, map, value)
	DescriptorUpdate Role = "descriptorUpdate" // swc: (object, map), which gives {value}
	StaticGet        Role = "staticGet"        // swc: (object, class, descriptor)
	StaticMethod     Role = "staticMethod"     // swc: (object, class, function)
	StaticSet        Role = "staticSet"        // swc: (object, class, descriptor, value)
	StaticUpdate     Role = "staticUpdate"     // swc: (object, class, descriptor), which gives {value}
)

// Spread, destructuring, loops and operators.
const (
	SpreadArray    Role = "spreadArray"    // (array, array, packs)
	SpreadAll      Role = "spreadAll"      // (iterable, …)
	Read           Role = "read"           // (iterable, count); without a count, all
	ToArray        Role = "toArray"        // (iterable), for a spread or a pattern with a rest
	CopyArray      Role = "copyArray"      // (array)
	Construct      Role = "construct"      // (class, arguments)
	Assign         Role = "assign"         // as Object.assign
	ObjectSpread   Role = "objectSpread"   // Babel: (object, spread, literal, spread, …)
	SpreadValues   Role = "spreadValues"   // (object, spread, …)
	SpreadLiteral  Role = "spreadLiteral"  // (object, literal)
	Rest           Role = "rest"           // (object, keys)
	AssertObject   Role = "assertObject"   // (value), for a pattern without properties
	ForOf          Role = "forOf"          // (iterable), which gives {s, n, e, f}
	TemplateObject Role = "templateObject" // (strings, raw strings)
	TypeOf         Role = "typeOf"         // (value)
	InstanceOf     Role = "instanceOf"     // (value, class)
	Power          Role = "power"          // (base, exponent)
)

// Modules.
const (
	ImportDefault   Role = "importDefault"   // (module)
	ImportStar      Role = "importStar"      // (module)
	ToESM           Role = "toESM"           // (module, is as Node does it)
	ToCommonJS      Role = "toCommonJS"      // (exports)
	ExportGetters   Role = "exportGetters"   // (exports, object of functions)
	ExportAccessors Role = "exportAccessors" // (exports, object of getters)
	ExportStar      Role = "exportStar"      // (module, exports)
	ReExport        Role = "reExport"        // (exports, module, exports)
)
