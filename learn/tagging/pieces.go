package tagging

import (
	"slices"

	"github.com/espalier-nlp/espalier/ensemble"
	"github.com/espalier-nlp/espalier/model"
	"github.com/espalier-nlp/espalier/tree"
)

// ParseInPieces is for a sentence that is too long for a chart. The roots of the
// later pieces depend on that of the first.
func ParseInPieces(parser model.Parser, tokens []string) model.Parse {
	p := &pieces{parser: parser}
	parse := ensemble.ParseInPieces(p, tokens, model.TopLabel)
	if p.heads != nil {
		parse.Dependencies = &tree.Dependencies{Heads: p.heads}
	}
	return parse
}

// pieces gathers the heads of one piece after another.
type pieces struct {
	parser model.Parser
	heads  []int
	root   int
}

func (p *pieces) Parse(tokens []string) model.Parse {
	parse := p.parser.Parse(tokens)
	if parse.Dependencies != nil {
		before := len(p.heads)
		for _, head := range parse.Dependencies.Heads {
			if head == 0 {
				p.heads = append(p.heads, p.root)
			} else {
				p.heads = append(p.heads, before+head)
			}
		}
		if before == 0 {
			p.root = slices.Index(p.heads, 0) + 1
		}
	}
	return parse
}
