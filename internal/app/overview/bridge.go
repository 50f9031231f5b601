package overview

import (
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/app/apis"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/js/flow"
)

// Channel is one that a member of a bridge sends on or listens to.
type Channel struct {
	// Name is AnyChannel, or has flow.Gap for the parts that are not known.
	Name string
	// Detail is such as "ipcRenderer.invoke".
	Detail string
	// Handler is the function of the main process that answers it, if one is known.
	Handler modules.Place
}

// AnyChannel is the name of a channel that is wholly computed, as when the page chooses it.
const AnyChannel = "(any channel)"

func (s *survey) noteBridge(fact Fact, key, api operand) {
	objects := s.Values(api.cell).Defined()
	for _, root := range s.texts(fact, key) {
		if root.Handler = s.PlaceOfFunction(objects); root.Handler.File == nil && (len(objects) != 1 || objects[0].Kind != flow.Object) {
			root.note = " of " + s.expression(api)
			root.Detail += root.note
		}
		s.expose(root, objects, 0)
	}
}

func (s *survey) expose(fact Fact, values flow.Values, depth int) {
	const deepest = 4
	s.exposed = append(s.exposed, exposed{len(s.facts), values})
	s.add(fact)
	for _, object := range values {
		// Objects that hold each other would multiply the rows at each level.
		if object.Kind != flow.Object || object.IsList() || depth == deepest || len(s.facts) > mostFacts {
			continue
		}
		for _, property := range s.Properties(object) {
			member := Fact{Kind: Bridge, Value: fact.Value + "." + property.Key, Computed: fact.Computed, At: fact.At, node: fact.node}
			held := s.Values(property.Value).Defined()
			if property.Computed {
				member.Value, member.Computed, member.note = member.Value+flow.Gap, true, s.Excerpt(property.Site)
				member.Detail = member.note
			} else if len(held) == 1 && held[0].Kind == flow.External && held[0].Call == nil {
				member.Detail = strings.TrimPrefix(held[0].Module+held[0].Text, ".")
			}
			member.Handler = s.PlaceOfFunction(held)
			s.expose(member, held, depth+1)
		}
	}
}

// exposed is what the fact at an index gives the page.
type exposed struct {
	fact   int
	values flow.Values
}

// joinBridges gives each member of a bridge its channels.
func (s *survey) joinBridges(uses []apis.Use) {
	const mostFrames = 200
	sent := map[*flow.Frame][]apis.Use{}
	for _, use := range uses {
		if use.Fact == IPC && strings.HasPrefix(use.Name, "ipcRenderer") {
			sent[use.Frame] = append(sent[use.Frame], use)
		}
	}
	for _, member := range s.exposed {
		fact, visited := &s.facts[member.fact], 0
		var frames []*flow.Frame
		for _, v := range member.values {
			if frames = append(frames, v.Frame()); v.Kind == flow.External && strings.HasPrefix(apis.Name(v), "ipcRenderer") {
				fact.Channels = append(fact.Channels, Channel{Name: AnyChannel, Detail: apis.Name(v)})
			}
		}
		flow.Reach(frames, func(f *flow.Frame) bool {
			for _, use := range sent[f] {
				for _, found := range s.texts(Fact{}, argument(use.Call, use.Value)) {
					channel := Channel{Name: found.Value, Detail: use.Name}
					if found.isExpression {
						channel.Name = AnyChannel
					}
					if !slices.Contains(fact.Channels, channel) {
						fact.Channels = append(fact.Channels, channel)
					}
				}
			}
			visited++
			return visited < mostFrames
		})
	}
}

// joinHandlers finds the other end of each channel that a bridge sends on, which is in another process.
func joinHandlers(facts []Fact) {
	handlers := map[string]modules.Place{}
	for _, fact := range facts {
		if fact.Kind == IPC && fact.Handler.File != nil && !strings.HasPrefix(fact.Detail, "ipcRenderer") {
			handlers[fact.Value] = fact.Handler
		}
	}
	for _, fact := range facts {
		for i, channel := range fact.Channels {
			if strings.Contains(channel.Detail, "send") || strings.Contains(channel.Detail, "invoke") || strings.Contains(channel.Detail, "post") {
				fact.Channels[i].Handler = handlers[channel.Name]
			}
		}
	}
}
