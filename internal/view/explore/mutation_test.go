package explore

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jscls/jscls/decode"
	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/view/listing"
)

// mutate damages a few places anywhere, and returns the first.
func mutate(random *rand.Rand, data []byte) (mutant []byte, first int) {
	data, first = slices.Clone(data), math.MaxInt
	for range 1 + random.IntN(4) {
		at := random.IntN(len(data))
		span := min(1+random.IntN(16), len(data)-at)
		switch first = min(first, at); random.IntN(8) {
		case 0:
			data = slices.Delete(data, at, at+span)
		case 1:
			data = slices.Insert(data, at, slices.Clone(data[random.IntN(len(data)-span+1):][:span])...)
		case 2:
			copy(data[at:], "\xff\xff\xff\x7f")
		case 3, 4:
			data[at] ^= 1 << random.IntN(8)
		default:
			data[at] = byte(random.Uint32())
		}
	}
	return data, first
}

// mutateBytecode leaves the stream whole, so that the damage reaches the decompiler.
func mutateBytecode(random *rand.Rand, c *decode.Cache) (mutant []byte, first int) {
	var code decode.Code
	if c.Disassemble(random.IntN(len(c.Functions)), &code); len(code.Instructions) == 0 {
		return mutate(random, c.Data)
	}
	data := slices.Clone(c.Data)
	pick := func() []byte {
		in := code.Instructions[random.IntN(len(code.Instructions))]
		first = code.Offset + int(in.Offset)
		return data[first:][:in.Size]
	}
	for range 1 + random.IntN(3) {
		if from, to := pick(), pick(); len(from) == len(to) {
			copy(to, from)
		} else {
			to[random.IntN(len(to))] += byte(random.IntN(7) - 3)
		}
	}
	return data, first
}

// exerciseNear reads what is near the damage in each view, and is several times quicker than exercise.
func exerciseNear(t testing.TB, data []byte, offset int) {
	const rowsAround, stride = 20, 61
	c, err := load.FromBytes(t.Context(), data, load.Request{})
	if err != nil {
		return
	}
	d := open(c, 5000, "")
	stream := d.Locate(min(offset, len(data)-1))
	for _, view := range []listing.View{listing.StreamView, listing.CodeView, listing.JavaScriptView} {
		requireReady(t, d, view)
		at := Location{Page: Page{View: view}}
		if view == listing.StreamView {
			at = stream
		} else if found, _ := d.Across(t.Context(), stream.Page, Position{Row: stream.Row}, view); len(found) > 0 {
			at = found[0]
		}
		exerciseRows(t, d, at.Page, Block{at.Row - rowsAround/4, at.Row + rowsAround}, stride)
	}
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// JSCLS_MUTATIONS is how many there are, or a range of seeds such as 1000-2000. One in 32 is of a
// larger cache and is read whole.
func TestMutations(t *testing.T) {
	const wholeEvery = 32
	seeds := cmp.Or(os.Getenv("JSCLS_MUTATIONS"), "1000")
	from, to, isRange := strings.Cut(seeds, "-")
	if !isRange {
		from, to = "0", seeds
	}
	seed, end := must(strconv.Atoi(from)), must(strconv.Atoi(to))
	defer func() {
		if seed < end {
			t.Logf("at the mutation with seed %d", seed)
		}
	}()
	var small, all []*decode.Cache
	for _, data := range fixtureBytes(20_000) {
		if all = append(all, must(decode.Decode(t.Context(), data))); len(data) <= 4000 {
			small = append(small, all[len(all)-1])
		}
	}
	for ; seed < end; seed++ {
		random, caches := rand.New(rand.NewPCG(uint64(seed), 0)), small
		if seed%wholeEvery == 0 {
			caches = all
		}
		c := caches[random.IntN(len(caches))]
		data, first := mutate(random, c.Data)
		if random.IntN(2) == 0 {
			data, first = mutateBytecode(random, c)
		}
		before, printed := allocatedBytes(), 0
		if seed%wholeEvery == 0 {
			_, printed = exercise(t, data, 499)
		} else {
			exerciseNear(t, data, first)
		}
		if allocated := allocatedBytes() - before; allocated > 256<<20 || printed > 500*len(data)+1<<20 {
			t.Fatalf("%d bytes made it allocate %d and print %d", len(data), allocated, printed)
		}
	}
}

// FuzzFieldsAndDisassembly lets the fuzzer choose where to look as well as the bytes.
func FuzzFieldsAndDisassembly(f *testing.F) {
	for _, data := range fixtureBytes(4000) {
		f.Add(data, uint16(len(data)/2))
	}
	f.Fuzz(func(t *testing.T, data []byte, offset uint16) { exerciseNear(t, data, int(offset)%max(len(data), 1)) })
}
