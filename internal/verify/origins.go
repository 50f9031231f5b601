package verify

// origins says how booleans and the results of typeof came about. It is a hash table that is emptied at no cost,
// as most functions have a few entries and some have very many.
type origins struct {
	entries []origin // a power of two of them
	count   int
	round   uint32 // of the entries that are in use
}

type origin struct {
	result value
	condition
	round uint32
}

func (o *origins) reset() {
	if o.round, o.count = o.round+1, 0; o.entries == nil {
		o.entries = make([]origin, 256)
	}
}

func (o *origins) entryFor(result value) *origin {
	mask := value(len(o.entries) - 1)
	for i := result >> 32; ; i++ {
		if entry := &o.entries[i&mask]; entry.round != o.round || entry.result == result {
			return entry
		}
	}
}

// remember returns the result.
func (o *origins) remember(result value, c condition) value {
	entry := o.entryFor(result)
	if entry.round == o.round {
		return result
	}
	*entry = origin{result, c, o.round}
	if o.count++; 2*o.count > len(o.entries) {
		old := o.entries
		o.entries = make([]origin, 2*len(old))
		for _, entry := range old {
			if entry.round == o.round {
				*o.entryFor(entry.result) = entry
			}
		}
	}
	return result
}

func (o *origins) originOf(result value) (condition, bool) {
	entry := o.entryFor(result)
	return entry.condition, entry.round == o.round
}
