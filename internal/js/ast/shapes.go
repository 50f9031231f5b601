package ast

// The parts of a node that are one node each, and then those that are lists.
const (
	OperandPart Part = iota
	TargetPart
	ValuePart
	LeftPart
	RightPart
	ObjectPart
	KeyPart
	CalleePart
	TemplatePart
	TestPart
	ThenPart
	ElsePart
	InitPart
	StepPart
	BodyPart
	DiscriminantPart
	CatchParamPart
	CatchPart
	FinallyPart
	HeritagePart
	PatternPart
	PatternFlagsPart
	SourcePart
	AttributesPart
	OldNamePart
	NewNamePart

	StatementsPart
	ElementsPart
	MembersPart
	ArgsPart
	CasesPart
	SpecifiersPart

	partCount
	firstList = StatementsPart
)

// shapes has the parts of each kind, in the order of the text. A list comes last.
var shapes = [FirstPrivateKind][]Part{
	RegExp:         {PatternPart, PatternFlagsPart},
	Template:       {ElementsPart},
	TaggedTemplate: {CalleePart, TemplatePart},
	Array:          {ElementsPart},
	Object:         {MembersPart},
	Property:       {KeyPart, ValuePart},
	Spread:         {OperandPart},
	Class:          {HeritagePart, MembersPart},
	Member:         {ObjectPart, KeyPart},
	Call:           {CalleePart, ArgsPart},
	New:            {CalleePart, ArgsPart},
	ImportCall:     {ArgsPart},
	Chain:          {OperandPart},
	Unary:          {OperandPart},
	Update:         {TargetPart},
	Binary:         {LeftPart, RightPart},
	Assign:         {TargetPart, ValuePart},
	Conditional:    {TestPart, ThenPart, ElsePart},
	Sequence:       {ElementsPart},
	Await:          {OperandPart},
	Yield:          {OperandPart},
	ArrayPattern:   {ElementsPart},
	ObjectPattern:  {MembersPart},
	Default:        {TargetPart, ValuePart},
	Block:          {StatementsPart},
	Expression:     {ValuePart},
	Declare:        {TargetPart, ValuePart},
	DeclareClass:   {HeritagePart, MembersPart},
	If:             {TestPart, ThenPart, ElsePart},
	For:            {InitPart, TestPart, StepPart, BodyPart},
	DoWhile:        {BodyPart, TestPart},
	ForIn:          {TargetPart, ObjectPart, BodyPart},
	ForOf:          {TargetPart, ObjectPart, BodyPart},
	Switch:         {DiscriminantPart, CasesPart},
	Case:           {TestPart, BodyPart},
	Try:            {BodyPart, CatchParamPart, CatchPart, FinallyPart},
	Return:         {ValuePart},
	Throw:          {ValuePart},
	Labelled:       {BodyPart},
	With:           {ObjectPart, BodyPart},
	Import:         {SourcePart, AttributesPart, SpecifiersPart},
	Export:         {SourcePart, AttributesPart, SpecifiersPart},
	Specifier:      {OldNamePart, NewNamePart},
	ExportDefault:  {ValuePart},
}
