package guess

import "slices"

// Teacher trains a table.
type Teacher interface {
	NameOf(*Variable) string
	// Adjust is given the slope of the loss at a weight.
	Adjust(ref Ref, slope float32)
}

// learn tells the teacher how each weight bears on the chance of the right name.
func (s *Solver) learn(name string) {
	right := int32(0)
	for index := range s.candidates {
		if s.candidates[index].use == asName && s.textOf(int32(index)) == name {
			right = int32(index)
		}
	}
	slopes := make([]float32, len(s.candidates))
	for index := range slopes {
		slopes[index] = s.candidates[index].chance
	}
	slopes[right]--
	for _, step := range slices.Backward(s.tape) {
		const negligible = 1e-3
		switch slope := slopes[step.to]; {
		case step.from >= 0:
			slopes[step.from] += slope
		case slope > negligible || slope < -negligible:
			s.Teacher.Adjust(step.ref, slope*step.value)
		}
	}
}
