package oracle

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
)

// Function is one function of --print-bytecode.
type Function struct {
	// Name is V8's debug name: the function's own name, or else its inferred one.
	Name         string
	Address      uint64 // of its SharedFunctionInfo; 0 in old versions
	Parameters   int    // counting the receiver
	Registers    int
	Bytecode     []byte
	Instructions []Instruction
	Handlers     []Handler
	// Constants has the pool's length. Builds without object printing leave an
	// entry's Kind empty, unless they show it inside an instruction.
	Constants []Object
}

// Instruction is one line of a function.
type Instruction struct {
	Offset int // of its first byte, which may be a prefix
	// Text has no address, bytes, jump targets or constants' values:
	// "GetNamedProperty r2, [1], FBV[2]".
	Text   string
	Target int    // offset that a jump leads to, or -1
	Cases  []Case // of a switch
	// Position is the source offset printed beside the instruction, or -1.
	Position    int
	IsStatement bool
}

// Case is one entry of a switch's jump table.
type Case struct{ Value, Target int }

// Handler is one row of a handler table. Data is the register that holds the context.
type Handler struct{ Start, End, Target, Prediction, Data int }

var (
	functionLine    = regexp.MustCompile(`^\[generat(?:ed|ing) bytecode for function: (.*?)(?: \((0x[0-9a-f]+) <SharedFunctionInfo.*>\))?\]$`)
	instructionLine = regexp.MustCompile(`^ *(?:(\d+) ([SEse])> )?0x[0-9a-f]+ @ +(\d+) : ((?:[0-9a-f]{2} )+) *(.*?) *$`)
	countLine       = regexp.MustCompile(`^(Parameter count|Register count|Frame size|Constant pool \(size =) (\d+)`)
	constantLine    = regexp.MustCompile(`^ +(\d+)(?:-(\d+))?: (.*)$`)
	handlerLine     = regexp.MustCompile(`^ +\( *(\d+), *(\d+)\) +-> +(\d+) \(prediction=(\d+), data=(-?\d+)\)`)
	jumpNote        = regexp.MustCompile(` +\(0x[0-9a-f]+ @ (\d+)\)$`)
	switchNote      = regexp.MustCompile(` +\{([-\d:@, ]*)\}$`)
	switchCase      = regexp.MustCompile(`(-?\d+): @(\d+)`)
	inlineConstant  = regexp.MustCompile(`\[(\d+):(-?\d+|.*[">])\]`)
)

type bytecodeParser struct {
	functions    []Function
	marksStrings bool
	inline       map[int]Object // constants seen in the last function's instructions
}

func parseBytecode(text string) ([]Function, error) {
	p := bytecodeParser{marksStrings: marksStrings(text), inline: map[int]Object{}}
	for line := range strings.SplitSeq(text, "\n") {
		if err := p.readLine(line); err != nil {
			return nil, fmt.Errorf("%w: %q", err, line)
		}
	}
	return p.functions, nil
}

func (p *bytecodeParser) readLine(line string) error {
	if m := functionLine.FindStringSubmatch(line); m != nil {
		p.functions = append(p.functions, Function{Name: m[1], Address: parseAddress(m[2]), Registers: -1})
		clear(p.inline)
		return nil
	}
	if len(p.functions) == 0 {
		return fmt.Errorf("text before the first function")
	}
	f := &p.functions[len(p.functions)-1]
	if m := instructionLine.FindStringSubmatch(line); m != nil {
		return p.readInstruction(f, m)
	}
	if m := constantLine.FindStringSubmatch(line); m != nil {
		first := atoi(m[1])
		last := max(first, atoi(m[2]))
		if last >= len(f.Constants) {
			return fmt.Errorf("constant outside the pool")
		}
		for i := first; i <= last; i++ {
			f.Constants[i] = parseObject(m[3], p.marksStrings)
		}
	} else if m := countLine.FindStringSubmatch(line); m != nil {
		p.readCount(f, m[1], atoi(m[2]))
	} else if m := handlerLine.FindStringSubmatch(line); m != nil {
		f.Handlers = append(f.Handlers, Handler{atoi(m[1]), atoi(m[2]), atoi(m[3]), atoi(m[4]), atoi(m[5])})
	}
	return nil
}

func (p *bytecodeParser) readCount(f *Function, name string, count int) {
	switch name {
	case "Parameter count":
		f.Parameters = count
	case "Register count":
		f.Registers = count
	case "Frame size":
		// The versions that print no register count were all recorded on x64.
		if f.Registers < 0 {
			f.Registers = count / 8
		}
	default:
		f.Constants = make([]Object, count)
		for i := range f.Constants {
			f.Constants[i] = p.inline[i]
		}
	}
}

func (p *bytecodeParser) readInstruction(f *Function, m []string) error {
	in := Instruction{Offset: atoi(m[3]), Text: m[5], Target: -1, Position: -1}
	if in.Offset != len(f.Bytecode) {
		return fmt.Errorf("expected an instruction at %d", len(f.Bytecode))
	}
	bytes, err := hex.DecodeString(strings.ReplaceAll(m[4], " ", ""))
	if err != nil {
		return err
	}
	if m[1] != "" {
		in.Position, in.IsStatement = atoi(m[1]), strings.EqualFold(m[2], "S")
	}
	if note := jumpNote.FindStringSubmatch(in.Text); note != nil {
		in.Text, in.Target = strings.TrimSuffix(in.Text, note[0]), atoi(note[1])
	} else if note := switchNote.FindStringSubmatch(in.Text); note != nil {
		in.Text = strings.TrimSuffix(in.Text, note[0])
		for _, c := range switchCase.FindAllStringSubmatch(note[1], -1) {
			in.Cases = append(in.Cases, Case{atoi(c[1]), atoi(c[2])})
		}
	}
	if c := inlineConstant.FindStringSubmatch(in.Text); c != nil {
		in.Text = strings.Replace(in.Text, c[0], "["+c[1]+"]", 1)
		p.inline[atoi(c[1])] = parseOperand(c[2])
	}
	f.Bytecode = append(f.Bytecode, bytes...)
	f.Instructions = append(f.Instructions, in)
	return nil
}
