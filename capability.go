package espalier

import (
	"fmt"
	"slices"
)

// Capability is something that a model may be able to do.
type Capability struct {
	Command string // what uses it
	Needs   string // what it takes
}

// The capabilities.
var (
	Parsing    = Capability{"parse", "a best tree"}
	Attaching  = Capability{"parse --to conllu", "a head for each word"}
	Tagging    = Capability{"parse --to tagged", "a class for each word in place of phrases"}
	Ranking    = Capability{"parse --nbest", "a ranked list of trees"}
	Counting   = Capability{"parse --count", "an exact chart (as does --chart)"}
	Choosing   = Capability{"parse --objective", "a choice of objective"}
	Bracketing = Capability{"draw spans", "the probability of each span"}
	Scoring    = Capability{"score", "a normalised sentence probability"}
	Generating = Capability{"generate", "a grammar to sample from"}
	Listing    = Capability{"generate --all", "a list of rules"}
	Describing = Capability{"show", "a set of learned categories"}
	Exporting  = Capability{"export", "a list of rules"}
)

// Capabilities lists every capability.
func Capabilities() []Capability {
	return []Capability{Parsing, Attaching, Tagging, Ranking, Counting, Choosing, Bracketing, Scoring, Generating, Listing, Describing, Exporting}
}

// Has reports whether the method's models have a capability.
func (m Method) Has(capability Capability) bool { return slices.Contains(m.Capabilities, capability) }

// CapabilityError says that a model was asked for more than its method gives.
type CapabilityError struct {
	Method     string
	Capability Capability
}

func (e *CapabilityError) Error() string {
	return fmt.Sprintf("%s needs %s, which the method %s lacks; methods that have it: %s",
		e.Capability.Command, e.Capability.Needs, e.Method,
		methodsThat(func(method Method) bool { return method.Has(e.Capability) }))
}
