package main

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/js/ast"
	"github.com/jscls/jscls/internal/js/parse"
	"github.com/jscls/jscls/internal/js/scope"
	"github.com/jscls/jscls/internal/names/guess"
	"github.com/jscls/jscls/internal/testing/corpus"
)

type project struct {
	files       []*file
	isForTuning bool
}

// file is a puzzle with its answers.
type file struct {
	puzzle  *guess.Puzzle
	answers []answer
	fold    int
}

type answer struct {
	*guess.Variable
	name string
	// isKept says that a cache has the name, and isFixed that a minifier leaves it too.
	isKept, isFixed bool
	importance      float32
}

// loss is what has happened to a file's names.
type loss string

const (
	untouched loss = "untouched"
	compiled  loss = "compiled"
	minified  loss = "minified"
)

func (f *file) lose(how loss) {
	for _, a := range f.answers {
		if how == untouched || a.isFixed || a.isKept && how == compiled {
			f.puzzle.Tell(a.Variable, a.name)
		} else {
			f.puzzle.Lose(a.Variable)
		}
	}
}

func readProjects(folder string, mostVariables int) (projects []project, err error) {
	all, err := corpus.Projects(folder)
	if err != nil {
		return nil, err
	}
	var copies corpus.Copies
	for _, source := range all {
		if source.IsHeldOut() {
			continue
		}
		p := project{isForTuning: source.IsForTuning()}
		variables := 0
		err := source.EachSource(func(path string, text []byte) bool {
			if program, err := parse.File(path, text); err == nil && !copies.IsCopy(text) {
				f := fileOf(program)
				p.files, variables = append(p.files, f), variables+len(f.answers)
			}
			return variables < mostVariables
		})
		if err != nil {
			return nil, err
		}
		if len(p.files) > 0 {
			projects = append(projects, p)
		}
	}
	return projects, nil
}

var alwaysKept = []scope.Keyword{scope.Imported, scope.PrivateName, scope.Caught}

func fileOf(program *ast.Program) *file {
	g := guess.NewGatherer(program)
	g.Everything = true
	scope.Walk(program.Main, scope.Visitor{Enter: g.Enter, Leave: g.Leave, Declare: g.Declare, Use: g.Use, Node: g.Node})
	f, analysis := &file{puzzle: g.Finish()}, scope.Analyze(program.Main)
	for index, v := range g.Of {
		b := analysis.Of(v)
		isNamed := f.puzzle.Variables[index].IsFunction() || f.puzzle.Variables[index].IsClass()
		f.answers = append(f.answers, answer{
			Variable: f.puzzle.Variables[index], name: strings.Clone(strings.TrimPrefix(v.Name, "#")),
			isKept:  b.Captured || isNamed || slices.Contains(alwaysKept, b.Keyword),
			isFixed: v.Fixed || b.Scope == nil || b.Keyword == scope.LabelName,
		})
	}
	return f
}
