package web

import (
	"net/http"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/grammar"
)

// form is all that the page needs to offer every method with its settings.
type form struct {
	Methods  []formMethod     `json:"methods"`
	Formats  []corpus.Format  `json:"formats"`
	Syntaxes []grammar.Syntax `json:"syntaxes"`
	Sample   string           `json:"sample"`
	MaxBytes int              `json:"max_bytes"`
	Given    string           `json:"given"` // the ID of the server's own model
}

type formMethod struct {
	Name         string        `json:"name"`
	Kind         espalier.Kind `json:"kind"`
	Summary      string        `json:"summary"`
	Citation     string        `json:"citation"`
	Settings     []formSetting `json:"settings"`
	TakesGrammar bool          `json:"takes_grammar"`
}

type formSetting struct {
	Option  espalier.Option    `json:"option"`
	Usage   string             `json:"usage"`
	Value   espalier.ValueKind `json:"value"`
	Choices []string           `json:"choices"`
}

func (s *Server) describeForm(reply *reply, _ *http.Request) error {
	f := form{Formats: corpus.Formats(), Syntaxes: grammar.Syntaxes(), Sample: s.config.Text, MaxBytes: maxTextBytes, Given: s.config.ModelName}
	for _, kind := range []espalier.Kind{espalier.Unsupervised, espalier.Supervised} {
		for _, method := range espalier.Methods(kind) {
			offer := formMethod{Name: method.Name, Kind: kind, Summary: method.Summary, Citation: method.Citation, TakesGrammar: method.Takes(espalier.StartGrammar)}
			for _, setting := range espalier.Settings(kind) {
				if method.Takes(setting.Option) && setting.Value != espalier.File {
					offer.Settings = append(offer.Settings, formSetting{setting.Option, setting.Usage, setting.Value, setting.Choices})
				}
			}
			f.Methods = append(f.Methods, offer)
		}
	}
	return reply.send(f)
}
