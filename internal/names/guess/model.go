package guess

import (
	_ "embed"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// A model is these parts, each after its length as four bytes. Numbers are little-endian.
//
//	names    the vocabulary, with a newline between names
//	biases   a weight for each name
//	buckets  for each value of a feature's upper half, and once more, where its records begin (4 bytes)
//	records  a feature's lower half (2), a count (1), and that many times a name's number (2) and a weight
//
// A weight is one signed byte, in steps of 1/weightScale. A feature of a candidate has one entry.
const (
	weightScale = 12
	bucketCount = 1 << 16
	entrySize   = 3
	// MostNames is the largest vocabulary that a model can have.
	MostNames = 1 << 16
)

//go:embed model.bin
var builtIn string

// BuiltIn returns the model that jscls comes with. All but its vocabulary is used where it lies.
var BuiltIn = sync.OnceValue(func() Table { return ReadModel(builtIn) })

type model struct {
	vocabulary               *Vocabulary
	biases, buckets, records string
}

// ReadModel takes what WriteModel gives.
func ReadModel(data string) Table {
	next := func() (part string) {
		size := wide(data, 0)
		part, data = data[4:4+size], data[4+size:]
		return part
	}
	return &model{NewVocabulary(strings.Split(next(), "\n")), next(), next(), next()}
}

func narrow(data string, at int) int { return int(data[at]) | int(data[at+1])<<8 }
func wide(data string, at int) int   { return narrow(data, at) | narrow(data, at+2)<<16 }
func weightOf(stored byte) float32   { return float32(int8(stored)) / weightScale }

func (m *model) Vocabulary() *Vocabulary { return m.vocabulary }

func (m *model) Bias(name int32) (float32, Ref) { return weightOf(m.biases[name]), 0 }

func (m *model) entries(f Feature) string {
	bucket := 4 * int(f>>16)
	for at, end := wide(m.buckets, bucket), wide(m.buckets, bucket+4); at < end; {
		start := at + 3
		next := start + entrySize*int(m.records[at+2])
		if narrow(m.records, at) == int(uint16(f)) {
			return m.records[start:next]
		}
		at = next
	}
	return ""
}

func (m *model) Suggest(f Feature, to []Suggestion) []Suggestion {
	for entries := m.entries(f); entries != ""; entries = entries[entrySize:] {
		to = append(to, Suggestion{Name: int32(narrow(entries, 0)), Weight: weightOf(entries[2])})
	}
	return to
}

func (m *model) Weight(f Feature) (float32, Ref) {
	if entries := m.entries(f); entries != "" {
		return weightOf(entries[2]), 0
	}
	return 0, 0
}

// WriteModel packs weights.
func WriteModel(names []string, biases []float32, features map[Feature][]Suggestion) []byte {
	stored := func(weight float32) byte {
		return byte(int8(max(min(math.Round(float64(weight)*weightScale), math.MaxInt8), math.MinInt8)))
	}
	var storedBiases, buckets, records, out []byte
	for _, bias := range biases {
		storedBiases = append(storedBiases, stored(bias))
	}
	startBuckets := func(upTo int) {
		for len(buckets) <= 4*upTo {
			buckets = binary.LittleEndian.AppendUint32(buckets, uint32(len(records)))
		}
	}
	for _, f := range slices.Sorted(maps.Keys(features)) {
		startBuckets(int(f >> 16))
		records = append(binary.LittleEndian.AppendUint16(records, uint16(f)), byte(len(features[f])))
		for _, entry := range features[f] {
			records = append(binary.LittleEndian.AppendUint16(records, uint16(entry.Name)), stored(entry.Weight))
		}
	}
	startBuckets(bucketCount)
	for _, part := range [][]byte{[]byte(strings.Join(names, "\n")), storedBiases, buckets, records} {
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(part))), part...)
	}
	return out
}
