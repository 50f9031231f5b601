package guess

import "math"

// reachOfJoined is how far behind the best name a stem and an affix may be, and still be worth joining.
const reachOfJoined = 2

func (s *Solver) joinStemsAndAffixes(v *Variable) {
	var affixRoom, stemRoom [3]int32
	stems := s.top(asStem, stemRoom[:])
	if len(stems) == 0 {
		return
	}
	var bestRoom [1]int32
	toBeat := float32(math.Inf(-1))
	if best := s.top(asName, bestRoom[:]); len(best) > 0 && s.Teacher == nil {
		toBeat = s.candidates[best[0]].score - reachOfJoined
	}
	for _, affixAt := range s.top(asAffix, affixRoom[:]) {
		for _, stemAt := range stems {
			stem, text := s.candidates[stemAt], s.textOf(affixAt)
			if stem.score+s.candidates[affixAt].score+v.gainOfLength(len(stem.word.text)+len(text)-1) < toBeat {
				continue
			}
			affix := s.word(text)
			name := s.join(stem.word, affix)
			if name == nil {
				continue
			}
			to := s.wordCandidate(name)
			s.addWeight(to, pairFeature.with(Feature(stem.role)).with(affix.hash), 1, "")
			for _, from := range [...]int32{affixAt, stemAt} {
				s.candidates[to].score += s.candidates[from].score
				if s.Teacher != nil {
					s.tape = append(s.tape, step{to: to, from: from})
				}
			}
			s.candidates[to].basis = max(s.candidates[to].basis, stem.basis)
			if s.candidates[to].reason == "" {
				s.candidates[to].reason = roles[stem.role].reason
			}
		}
	}
}
