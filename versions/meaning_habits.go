package versions

// Habits are what a version means by numbers in its bytecode that no table spells out.
type Habits struct {
	// HasBigIntType says that "bigint" is among the types that TestTypeOf numbers.
	HasBigIntType bool
	// HasNamelessHelpers says that V8 does not name the operand of CallJSRuntime.
	HasNamelessHelpers bool
	// HasLogicalAssignment says that `||=` parses.
	HasLogicalAssignment bool
	// HasOldIdioms says that iteration, patterns, classes and async functions compile in ways that were since replaced.
	HasOldIdioms bool
	// IsNewerThanKnown says that it may have habits that nobody has seen.
	IsNewerThanKnown bool
	// EvaluationPhase is the least that a plain import() passes for its phase; 0 if it passes none.
	EvaluationPhase int32
}

// HabitsOf returns the habits of v.
func HabitsOf(v Version) Habits {
	is := func(versions string) bool { return parseSpan(versions).distance(v) == 0 }
	habits := Habits{HasBigIntType: is("@6.5-"), HasNamelessHelpers: is("@-6.5"), HasLogicalAssignment: is("@8.5-")}
	habits.HasOldIdioms, habits.IsNewerThanKnown = is("@-8.3"), v.milestone() > Newest().milestone()
	switch {
	case is("@14.6-"):
		habits.EvaluationPhase = 2
	case is("@12.9-"):
		habits.EvaluationPhase = 1
	}
	return habits
}
