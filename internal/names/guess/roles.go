package guess

// Role is the part that a variable plays in some piece of code. The model is keyed by these numbers
// and by the details that go with them, so a change to either needs a new one.
type Role uint8

// The roles.
const (
	sortOfVariable Role = iota
	styleOfCode

	isKind
	isVariable
	isFallback
	isKey
	isKeyOfObject
	isElement
	isIndexedBy
	isResult
	isResultOnObject
	isResultOfArgument
	isResultOfString
	isModule
	isInstance
	isOperation
	isText
	isObjectWithKey

	hasProperty
	hasMethod
	hasMethodArgument
	hasMethodOfClass
	setsProperty
	isIndexed
	isIndexOf
	passedTo
	passedToObject
	passedAfter
	passedForParameter
	storedUnderKey
	storedInMember
	storedInCollection
	assignedTo
	comparedWith
	comparedWithString
	followsText
	operandOf
	usedAs
	returnedBy
	iteratedAs

	patternKey
	patternPlace
	loopElement
	loopKey
	loopCounter

	parameterPlace
	parameterOf
	parameterAfter
	givenArgument
	callbackOf
	callbackForString
	callbackOnObject
	callbackAfter
	localOf
	memberOfClass

	functionTakes
	functionCalls
	functionReturns
	classExtends
	classHasMember

	RoleCount
)

type roleInfo struct {
	// reason completes "named after".
	reason string
	// copies are the wordings of the role's word that may be the name, and stems those that may be a part of it.
	copies, stems []wording
	// hasPeers says that variables which share such a clue in one program often share their name.
	hasPeers bool
}

const (
	byHabit     = "what such a variable is usually called"
	byValue     = "the value that it is given"
	byUse       = "how it is used"
	byKey       = "the key that it is read from"
	byStore     = "the key that it is stored under"
	byCall      = "the call that gives its value"
	byPassing   = "the call that it is passed to"
	byPosition  = "its place among the parameters"
	byCallback  = "what such a callback is usually given"
	byElements  = "the collection that it is an element of"
	byVariable  = "a variable that has the same value"
	byFunction  = "the function that it is in"
	byContents  = "what the function or class that it holds does"
	byComparing = "what it is compared with"
	byPeers     = "the program's other variables that are used like it"
	// Neutral is the reason of a name that says nothing.
	Neutral = "nothing: its uses suggest no name"
)

var (
	itself       = []wording{same}
	itselfOrEnd  = []wording{same, uncapitalized, lastWord}
	asKey        = []wording{same, verbatim, uncapitalized, lastWord}
	oneOfThem    = []wording{singular, singularOfLast, singularOfResult, withoutLast}
	whatItGives  = []wording{result, lastWord, same, plural}
	anyWay       = []wording{same, singular, singularOfLast, result, lastWord, singularOfResult}
	subject      = []wording{uncapitalized, withoutLast}
	subjectOrOne = []wording{uncapitalized, singular, withoutLast}
	fromText     = []wording{uncapitalized, firstWord, lastWord}
)

var roles = [RoleCount]roleInfo{
	sortOfVariable: {reason: byHabit},
	styleOfCode:    {reason: byHabit},

	isKind:             {reason: byValue},
	isVariable:         {reason: byVariable, copies: itselfOrEnd, stems: subject},
	isFallback:         {reason: "the value that it falls back on", copies: []wording{lastWord, result}},
	isKey:              {reason: byKey, copies: asKey, stems: itself, hasPeers: true},
	isKeyOfObject:      {reason: byKey, copies: itself, stems: subjectOrOne},
	isElement:          {reason: byElements, copies: oneOfThem, stems: []wording{singular, withoutLast}, hasPeers: true},
	isIndexedBy:        {reason: "the key that it is looked up by", copies: []wording{withoutLast, same}, stems: []wording{withoutLast}},
	isResult:           {reason: byCall, copies: whatItGives, stems: []wording{result, same}, hasPeers: true},
	isResultOnObject:   {reason: byCall, copies: []wording{uncapitalized, singular, withoutLast, plural}, stems: subjectOrOne},
	isResultOfArgument: {reason: byCall, copies: []wording{same, withoutLast, lastWord}, stems: subject},
	isResultOfString:   {reason: "a string in the call that gives its value", copies: []wording{fileName, lastWord, verbatim}, stems: []wording{fileName, firstWord, lastWord}},
	isModule:           {reason: "the module that it holds", copies: []wording{fileName, capitalizedFileName}, stems: []wording{fileName}},
	isInstance:         {reason: "the class that it is an instance of", copies: []wording{uncapitalized, lastWord}, hasPeers: true},
	isOperation:        {reason: byValue, copies: itself, stems: subject},
	isText:             {reason: "the text that it holds", copies: []wording{fileName, shouted}, stems: []wording{fileName, firstWord}},
	isObjectWithKey:    {reason: "the keys of the object that it holds"},

	hasProperty:        {reason: "the properties that are read from it", copies: []wording{withoutLast}, hasPeers: true},
	hasMethod:          {reason: "the methods that are called on it", hasPeers: true},
	hasMethodArgument:  {reason: "what its methods are given", copies: []wording{plural}, stems: []wording{uncapitalized}},
	hasMethodOfClass:   {reason: "the class that has its methods", copies: []wording{uncapitalized, lastWord}},
	setsProperty:       {reason: "the properties that are set on it", hasPeers: true},
	isIndexed:          {reason: byUse},
	isIndexOf:          {reason: "what it is a key of", stems: []wording{singular}, hasPeers: true},
	passedTo:           {reason: byPassing, copies: []wording{result, lastWord}, stems: []wording{result}, hasPeers: true},
	passedToObject:     {reason: byPassing, copies: []wording{singular, withoutLast}, stems: []wording{singular}},
	passedAfter:        {reason: "the argument before it", copies: []wording{uncapitalized, lastWord}},
	passedForParameter: {reason: "the parameter that it is passed for", copies: itself},
	storedUnderKey:     {reason: byStore, copies: asKey, stems: itself},
	storedInMember:     {reason: byStore, copies: asKey, stems: itself},
	storedInCollection: {reason: byElements, copies: oneOfThem},
	assignedTo:         {reason: byVariable, copies: itselfOrEnd, stems: itself},
	comparedWith:       {reason: byComparing, copies: itselfOrEnd, stems: itself},
	comparedWithString: {reason: byComparing, hasPeers: true},
	followsText:        {reason: "the text that it follows", copies: itself, stems: itself},
	operandOf:          {reason: byUse},
	usedAs:             {reason: byUse},
	returnedBy:         {reason: "the function that returns it", copies: whatItGives},
	iteratedAs:         {reason: "its elements", copies: []wording{plural}},

	patternKey:   {reason: byKey, copies: []wording{same, verbatim}, stems: itself},
	patternPlace: {reason: "its place in the pattern", copies: []wording{singular}, stems: []wording{singular}},
	loopElement:  {reason: byElements, copies: oneOfThem, stems: []wording{singular}, hasPeers: true},
	loopKey:      {reason: "the object whose keys it goes through", copies: []wording{singular}, stems: []wording{singular}},
	loopCounter:  {reason: "counting a loop's turns"},

	parameterPlace:    {reason: byPosition},
	parameterOf:       {reason: byFunction, copies: []wording{result, lastWord, afterPreposition}, stems: []wording{result}, hasPeers: true},
	parameterAfter:    {reason: "the parameter before it", hasPeers: true},
	givenArgument:     {reason: "an argument that is passed for it", copies: itselfOrEnd},
	callbackOf:        {reason: byCallback, copies: []wording{singularOfResult}, hasPeers: true},
	callbackForString: {reason: byCallback, copies: fromText},
	callbackOnObject:  {reason: byElements, copies: anyWay},
	callbackAfter:     {reason: byElements, copies: []wording{singular, singularOfLast}},
	localOf:           {reason: byFunction, copies: []wording{result, lastWord}, stems: []wording{result}},
	memberOfClass:     {reason: "the class that it is in", copies: []wording{withoutLast}},

	functionTakes:   {reason: byContents, stems: itself},
	functionCalls:   {reason: byContents, copies: itself, stems: []wording{result}},
	functionReturns: {reason: byContents, copies: itself, stems: []wording{uncapitalized}},
	classExtends:    {reason: byContents},
	classHasMember:  {reason: byContents},
}
