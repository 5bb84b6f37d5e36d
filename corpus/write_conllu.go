package corpus

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/tree"
)

// appendCoNLLU appends the lines of sentence number count. A sentence that was
// read with its rows keeps them, but for its heads and relations.
func appendCoNLLU(text []byte, s Sentence, count int) []byte {
	if s.Rows == nil {
		return appendNewRows(text, s, count)
	}
	var columns []string
	word := 0
	for _, line := range s.Rows {
		if id, _, _ := strings.Cut(line, "\t"); s.Dependencies == nil || !onlyDigits(id) {
			text = append(append(text, line...), '\n')
			continue
		}
		columns = splitColumns(columns, line, false)
		row := conllRow(columns)
		// An arc that never had a relation stays as it was.
		if s.Dependencies.Relations != nil || row[relationColumn] != unset || row[headColumn] != strconv.Itoa(s.Dependencies.Heads[word]) {
			row.setArc(s.Dependencies, word)
		}
		text = row.appendTo(text)
		word++
	}
	return text
}

var (
	lineBreaks    = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")
	universalTags = setOf("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
)

func appendNewRows(text []byte, s Sentence, count int) []byte {
	forms := make([]string, len(s.Tokens))
	tagColumn := uposColumn
	for i, token := range s.Tokens {
		if s.Source != nil {
			token = tree.Unescape(token)
		}
		forms[i] = lineBreaks.Replace(token)
		if tag := s.tag(i); tag != "" && !universalTags[tag] {
			tagColumn = xposColumn
		}
	}
	text = append(text, "# sent_id = "+cmp.Or(s.ID, strconv.Itoa(count))+"\n# text = "+strings.Join(forms, " ")+"\n"...)
	for i, form := range forms {
		row := unsetRow
		row[idColumn], row[formColumn], row[tagColumn] = strconv.Itoa(i+1), form, cmp.Or(s.tag(i), unset)
		if s.Dependencies != nil {
			row.setArc(s.Dependencies, i)
		}
		text = row.appendTo(text)
	}
	return text
}

func (row *conllRow) setArc(arcs *tree.Dependencies, word int) {
	row[headColumn] = strconv.Itoa(arcs.Heads[word])
	switch {
	case arcs.Relations != nil:
		row[relationColumn] = cmp.Or(arcs.Relations[word], unset)
	case arcs.Heads[word] == 0:
		row[relationColumn] = "root"
	default:
		row[relationColumn] = "dep"
	}
}

func (row *conllRow) appendTo(text []byte) []byte {
	for _, value := range row {
		text = append(append(text, value...), '\t')
	}
	text[len(text)-1] = '\n'
	return text
}
