package listing_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/cache/load"
	"github.com/jscls/jscls/internal/testing/oracle"
	"github.com/jscls/jscls/internal/view/listing"
)

// --print-bytecode does not print kinds, so these come from the programs' syntax.
var kindsInSource = map[string]map[string]string{
	"classic": {
		"Shape": "BaseConstructor", "Circle": "DerivedConstructor", "Blob": "DefaultDerivedConstructor",
		"set area": "SetterFunction", "get size": "GetterFunction", "corners": "ConciseGeneratorMethod",
		"load": "AsyncConciseMethod", "counter": "GeneratorFunction", "fetchAll": "AsyncFunction",
		"later": "AsyncArrowFunction", "arithmetic": "NormalFunction",
	},
	"features": {"isAccount": "StaticConciseMethod", "#audit": "ConciseMethod"},
}

func TestFunctionKinds(t *testing.T) {
	eachFixture(t, func(t *testing.T, fixture oracle.Fixture, c *load.Cache) {
		r, shown := listing.New(c.Cache, nil).Renderer(), map[string]string{}
		var initializers []string
		for i := range c.Functions {
			kind := c.FunctionKind(&c.Functions[i])
			if shown[r.Name(i)] = kind; kind == "" {
				t.Errorf("%s has no kind", r.Name(i))
			} else if strings.Contains(kind, "Initializer") {
				initializers = append(initializers, strings.TrimSuffix(kind, "PrecededByStatic"))
			}
		}
		for name, want := range kindsInSource[fixture.Name] {
			if shown[name] != want {
				t.Errorf("%s is shown as a %q, and is a %s", name, shown[name], want)
			}
		}
		// Of the three classes with fields, only Account has static ones.
		slices.Sort(initializers)
		const members = "ClassMembersInitializerFunction"
		if want := []string{members, members, members, "ClassStaticInitializerFunction"}; fixture.Name == "features" && !slices.Equal(initializers, want) {
			t.Errorf("the initializers are %v", initializers)
		}
	})
}
