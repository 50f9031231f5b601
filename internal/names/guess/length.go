package guess

import "math"

// A length alone must not bring up a name that nothing else speaks for, so its odds have a limit.
const mostOdds = 80

// lengthsInUse is about how many lengths names commonly have.
const lengthsInUse = 12

// oddsOfLength is how much likelier a name is for having a length.
func (v *Variable) oddsOfLength(length int) float64 {
	for _, clue := range v.Lengths {
		if clue.Percent > 0 && int(clue.Length) == length {
			doubt := float64(101 - v.Lengths[0].Percent - v.Lengths[1].Percent)
			return 1 + min(float64(clue.Percent)/doubt*lengthsInUse, mostOdds)
		}
	}
	return 1
}

func (v *Variable) gainOfLength(length int) float32 {
	if odds := v.oddsOfLength(length); odds > 1 {
		return float32(math.Log(odds))
	}
	return 0
}

// weighLengths applies Bayes's rule, since a name's length is known apart from the clues that the table weighs.
func (s *Solver) weighLengths(v *Variable) {
	if v.Lengths[0].Percent == 0 {
		return
	}
	oddsOfAny := 1.0
	for _, clue := range v.Lengths {
		length := int(clue.Length)
		oddsOfAny += (v.oddsOfLength(length) - 1) / lengthsInUse
		gain := v.gainOfLength(length)
		for index := range s.candidates {
			if s.candidates[index].use == asName && len(s.textOf(int32(index))) == length {
				s.candidates[index].score += gain
			}
		}
	}
	s.candidates[0].score += float32(math.Log(oddsOfAny))
}
