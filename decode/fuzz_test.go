package decode

import "testing"

func FuzzStreamWalk(f *testing.F) {
	for _, fixture := range fixtures(f) {
		if data := read(f, fixture.Path); len(data) < 12_000 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Decode(t.Context(), data)
		if err != nil {
			return
		}
		for tag, at := range c.Tags {
			for _, operand := range c.AppendOperands(nil, tag) {
				if operand.Offset+operand.Size > c.TagEnd(tag) {
					t.Fatalf("the operand %+v runs past its tag", operand)
				}
			}
			if at.Owner >= 0 && at.Slot > c.Objects[at.Owner].Slots {
				t.Fatalf("tag %d fills slot %d, outside its object", tag, at.Slot)
			}
		}
		if c.End < len(data) && len(c.Problems()) == 0 {
			t.Fatal("bytes were left unread with no problem reported")
		}
	})
}
