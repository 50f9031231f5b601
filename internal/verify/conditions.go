package verify

// condition is a question about a value: whether it is a constant, or else whether it has one of some types.
type condition struct {
	subject, constant value
	types             types
}

// fact is the answer that a path has taken to a condition. Facts form a tree, in which a path knows its ancestors.
type fact struct {
	subject, constant value
	subjects          uint64 // a bit for the subject of each ancestor, to end most searches at once
	parent            factID
	types             types // that the subject may have
	isEqual           bool  // to the constant
}

// factID indexes knowledge.facts; 0 is the root, which says nothing.
type factID int32

// knowledge makes the values that depend on others, and remembers what they ask and what paths have answered.
type knowledge struct {
	facts []fact
	origins
	joined map[value][2]value // the parts of concatenated strings
	work   int
}

func (k *knowledge) reset() {
	k.facts = append(k.facts[:0], fact{})
	k.origins.reset()
	if len(k.joined) > 0 {
		k.joined = nil
	}
}

// test is the boolean that says whether v has one of some types.
func (k *knowledge) test(v value, t types) value {
	yes, no := v.types()&t, v.types()&^t
	switch {
	case yes == 0 || no == 0:
		return booleanValue(no == 0)
	case yes == isTrue && no == isFalse:
		return v
	case yes == isFalse && no == isTrue:
		return v ^ negatedBit
	case yes > no:
		return k.test(v, no) ^ negatedBit
	}
	return k.remember(mix(v, value(yes)).as(isBoolean), condition{subject: v, types: yes})
}

// equal is the boolean for `a === b`.
func (k *knowledge) equal(a, b value) value {
	if a.isConstant() || !b.isConstant() && a > b {
		a, b = b, a
	}
	if a == negativeZero {
		a = zero
	}
	if b == negativeZero {
		b = zero
	}
	switch {
	case !a.may(b.types()) || a == notANumber || b == notANumber:
		return falseValue
	case a.isConstant():
		return booleanValue(a == b)
	case !b.isConstant():
		return mix(mix(6, a), b).as(isBoolean)
	case b.types().hasOneValue():
		return k.test(a, b.types())
	}
	if a.types() == isOtherString {
		if typed, isTypeName := k.originOf(a); isTypeName {
			return k.test(typed.subject, typeNames[b])
		}
	}
	return k.remember(mix(mix(6, a), b).as(isBoolean), condition{subject: a, constant: b})
}

func (k *knowledge) derive(how derivation, a, b value) value {
	made := mix(mix(7+value(how), a), b)
	switch how {
	case negated:
		if !a.isConstant() {
			return a ^ negatedBit
		}
		fallthrough
	case incremented, decremented, inverted:
		return made.as(a.types().widened())
	case typeOf:
		return k.remember(made.as(isOtherString), condition{subject: a})
	case iteratorResult:
		return made.as(isPlainObject)
	}
	return made.as(isAnything)
}

// concatenate gives the same value however a string's parts are grouped.
func (k *knowledge) concatenate(a, b value) value {
	k.work++
	switch parts, isJoined := k.joined[b]; {
	case a == emptyString:
		return b
	case b == emptyString:
		return a
	case isJoined:
		return k.concatenate(k.concatenate(a, parts[0]), parts[1])
	}
	if k.joined == nil {
		k.joined = map[value][2]value{}
	}
	whole := mix(mix(0, a), b).as(isString)
	k.joined[whole] = [2]value{a, b}
	return whole
}

// shortcut gives the result of an action that, for the types of its operands, nothing can observe.
func (k *knowledge) shortcut(what action, a, b value) (result value, ok bool) {
	switch what {
	case convertingToNumber:
		return a, a.is(isNumber)
	case convertingToNumeric:
		return a, a.is(isNumeric)
	case convertingToString:
		return a, a.is(isString)
	case convertingToKey:
		return a, a.is(isPrimitive)
	case adding:
		if a.is(isString) && b.is(isString) {
			return k.concatenate(a, b), true
		}
	case comparingLoosely:
		switch {
		case b.is(isNullish):
			return k.test(a, isNullish), true
		case a.is(isNullish):
			return k.test(b, isNullish), true
		case a.is(isNumber) && b.is(isNumber), a.is(isString) && b.is(isString):
			return k.equal(a, b), true
		}
	}
	return 0, false
}

func hasShortcut(what action) bool {
	return what == adding || what >= comparingLoosely && what <= convertingToKey
}

// conditionOf returns what a boolean asks, and whether it is the opposite of the answer.
func (k *knowledge) conditionOf(boolean value) (c condition, isOpposite bool) {
	plain := boolean &^ negatedBit
	c, isKnown := k.originOf(plain)
	if !isKnown {
		c = condition{subject: plain, types: isTrue}
	}
	return c, plain != boolean
}

func subjectBit(v value) uint64 { return 1 << (v >> 58) }

// assume returns the facts of a path that has taken a boolean to be true or false.
func (k *knowledge) assume(known factID, boolean value, is bool) factID {
	c, isOpposite := k.conditionOf(boolean)
	f := fact{subject: c.subject, constant: c.constant, parent: known, types: c.types}
	f.subjects = k.facts[known].subjects | subjectBit(c.subject)
	switch holds := is != isOpposite; {
	case c.constant != 0 && holds:
		f.types, f.isEqual = c.constant.types(), true
	case !holds:
		f.types = ^c.types
	}
	k.facts = append(k.facts, f)
	return factID(len(k.facts) - 1)
}

// answer returns the constant that a boolean is on a path, or else the boolean itself.
func (k *knowledge) answer(known factID, boolean value) value {
	if boolean.isConstant() {
		return boolean
	}
	c, isOpposite := k.conditionOf(boolean)
	possible, bit := c.subject.types(), subjectBit(c.subject)
	for f := &k.facts[known]; f.subjects&bit != 0; f = &k.facts[f.parent] {
		if k.work++; f.subject != c.subject {
			continue
		}
		possible &= f.types
		switch {
		case c.constant == 0:
			if possible&c.types == 0 || possible&^c.types == 0 {
				return booleanValue(possible&c.types != 0 != isOpposite)
			}
		case f.isEqual:
			return booleanValue(f.constant == c.constant != isOpposite)
		case f.constant == c.constant || !c.constant.may(possible):
			return booleanValue(isOpposite)
		}
	}
	return boolean
}

// typesOn returns the types that a value may have on a path.
func (k *knowledge) typesOn(known factID, v value) types {
	possible, bit := v.types(), subjectBit(v)
	for f := &k.facts[known]; f.subjects&bit != 0; f = &k.facts[f.parent] {
		if k.work++; f.subject == v {
			possible &= f.types
		}
	}
	return possible
}

// settled returns the constant that a value is on a path, or else the value itself.
func (k *knowledge) settled(known factID, v value) value {
	if v.types() == isBoolean {
		return k.answer(known, v)
	}
	if possible := k.typesOn(known, v); possible.hasOneValue() {
		return value(possible) | constantBit
	}
	return v
}

// common returns the facts that two paths share.
func (k *knowledge) common(a, b factID) factID {
	for a != b {
		if k.work++; a > b {
			a = k.facts[a].parent
		} else {
			b = k.facts[b].parent
		}
	}
	return a
}
