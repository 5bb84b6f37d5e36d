// Package espalier learns grammars from raw text.
//
// [Induce] turns a stream of sentences into a [Model], which parses, scores and
// generates sentences as far as its [Method] allows. [Save] and [Load] keep a
// model in a file. [Train] learns from trees, and [FromGrammar] takes rules as
// they are. Package corpus reads and writes the sentences, and package eval scores
// the trees.
package espalier
