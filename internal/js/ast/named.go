package ast

// Operand is what a Unary, Await, Yield, Spread or Chain works on.
func (n *Node) Operand() *Node { return n.Part(OperandPart) }

// Target is what an Assign, Update, Default, Declare, ForIn or ForOf writes to.
func (n *Node) Target() *Node { return n.Part(TargetPart) }

// Value is that of a Property, Assign, Default, Declare, Expression, Return, Throw or ExportDefault.
func (n *Node) Value() *Node { return n.Part(ValuePart) }

// Left is a Binary's first operand.
func (n *Node) Left() *Node { return n.Part(LeftPart) }

// Right is a Binary's second operand.
func (n *Node) Right() *Node { return n.Part(RightPart) }

// Object is that of a Member, With, ForIn or ForOf.
func (n *Node) Object() *Node { return n.Part(ObjectPart) }

// Key is that of a Member or Property.
func (n *Node) Key() *Node { return n.Part(KeyPart) }

// Callee is that of a Call or New, or the tag of a TaggedTemplate.
func (n *Node) Callee() *Node { return n.Part(CalleePart) }

// Template is that of a TaggedTemplate.
func (n *Node) Template() *Node { return n.Part(TemplatePart) }

// Test is that of a Conditional, If, For, DoWhile or Case.
func (n *Node) Test() *Node { return n.Part(TestPart) }

// Then is the first branch of a Conditional or If.
func (n *Node) Then() *Node { return n.Part(ThenPart) }

// Else is the second branch of a Conditional or If.
func (n *Node) Else() *Node { return n.Part(ElsePart) }

// Init is what a For begins with.
func (n *Node) Init() *Node { return n.Part(InitPart) }

// Step is what a For does after each turn.
func (n *Node) Step() *Node { return n.Part(StepPart) }

// Body is that of a loop, Case, Try, With or Labelled.
func (n *Node) Body() *Node { return n.Part(BodyPart) }

// Discriminant is the value that a Switch compares.
func (n *Node) Discriminant() *Node { return n.Part(DiscriminantPart) }

// CatchParam is what a Try's exception is bound to.
func (n *Node) CatchParam() *Node { return n.Part(CatchParamPart) }

// Catch is a Try's handler.
func (n *Node) Catch() *Node { return n.Part(CatchPart) }

// Finally is a Try's last Block.
func (n *Node) Finally() *Node { return n.Part(FinallyPart) }

// Heritage is what a class extends.
func (n *Node) Heritage() *Node { return n.Part(HeritagePart) }

// Pattern is a RegExp's source, as a String.
func (n *Node) Pattern() *Node { return n.Part(PatternPart) }

// PatternFlags is a RegExp's flags, as a String.
func (n *Node) PatternFlags() *Node { return n.Part(PatternFlagsPart) }

// Source is the module that an Import or Export names.
func (n *Node) Source() *Node { return n.Part(SourcePart) }

// Attributes is those of an Import or Export.
func (n *Node) Attributes() *Node { return n.Part(AttributesPart) }

// OldName is a Specifier's name in the module that is read from.
func (n *Node) OldName() *Node { return n.Part(OldNamePart) }

// NewName is the name that a Specifier gives.
func (n *Node) NewName() *Node { return n.Part(NewNamePart) }

// Statements are those of a Block.
func (n *Node) Statements() []*Node { return n.list(StatementsPart) }

// Elements are those of an Array, ArrayPattern, Sequence or Template.
func (n *Node) Elements() []*Node { return n.list(ElementsPart) }

// Members are those of an Object, ObjectPattern or class.
func (n *Node) Members() []*Node { return n.list(MembersPart) }

// Args are those of a Call, New or ImportCall.
func (n *Node) Args() []*Node { return n.list(ArgsPart) }

// Cases are those of a Switch.
func (n *Node) Cases() []*Node { return n.list(CasesPart) }

// Specifiers are those of an Import or Export.
func (n *Node) Specifiers() []*Node { return n.list(SpecifiersPart) }

// The setters panic if the node's kind has no such part.

func (n *Node) SetOperand(to *Node)      { *n.Ref(OperandPart) = to }
func (n *Node) SetTarget(to *Node)       { *n.Ref(TargetPart) = to }
func (n *Node) SetValue(to *Node)        { *n.Ref(ValuePart) = to }
func (n *Node) SetLeft(to *Node)         { *n.Ref(LeftPart) = to }
func (n *Node) SetRight(to *Node)        { *n.Ref(RightPart) = to }
func (n *Node) SetObject(to *Node)       { *n.Ref(ObjectPart) = to }
func (n *Node) SetKey(to *Node)          { *n.Ref(KeyPart) = to }
func (n *Node) SetCallee(to *Node)       { *n.Ref(CalleePart) = to }
func (n *Node) SetTemplate(to *Node)     { *n.Ref(TemplatePart) = to }
func (n *Node) SetTest(to *Node)         { *n.Ref(TestPart) = to }
func (n *Node) SetThen(to *Node)         { *n.Ref(ThenPart) = to }
func (n *Node) SetElse(to *Node)         { *n.Ref(ElsePart) = to }
func (n *Node) SetInit(to *Node)         { *n.Ref(InitPart) = to }
func (n *Node) SetStep(to *Node)         { *n.Ref(StepPart) = to }
func (n *Node) SetBody(to *Node)         { *n.Ref(BodyPart) = to }
func (n *Node) SetDiscriminant(to *Node) { *n.Ref(DiscriminantPart) = to }
func (n *Node) SetCatchParam(to *Node)   { *n.Ref(CatchParamPart) = to }
func (n *Node) SetCatch(to *Node)        { *n.Ref(CatchPart) = to }
func (n *Node) SetFinally(to *Node)      { *n.Ref(FinallyPart) = to }
func (n *Node) SetHeritage(to *Node)     { *n.Ref(HeritagePart) = to }
func (n *Node) SetPattern(to *Node)      { *n.Ref(PatternPart) = to }
func (n *Node) SetPatternFlags(to *Node) { *n.Ref(PatternFlagsPart) = to }
func (n *Node) SetSource(to *Node)       { *n.Ref(SourcePart) = to }
func (n *Node) SetAttributes(to *Node)   { *n.Ref(AttributesPart) = to }
func (n *Node) SetOldName(to *Node)      { *n.Ref(OldNamePart) = to }
func (n *Node) SetNewName(to *Node)      { *n.Ref(NewNamePart) = to }

func (n *Node) SetStatements(to []*Node) { n.setList(StatementsPart, to) }
func (n *Node) SetElements(to []*Node)   { n.setList(ElementsPart, to) }
func (n *Node) SetMembers(to []*Node)    { n.setList(MembersPart, to) }
func (n *Node) SetArgs(to []*Node)       { n.setList(ArgsPart, to) }
func (n *Node) SetCases(to []*Node)      { n.setList(CasesPart, to) }
func (n *Node) SetSpecifiers(to []*Node) { n.setList(SpecifiersPart, to) }
