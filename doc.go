// Package espalier learns grammars from raw text or from treebanks.
//
// [Induce] turns a stream of sentences into a [Model], which parses, scores and
// generates sentences as far as its [Method] allows. [Save] and [Load] keep a
// model in a file. [Train] learns from trees, and [FromGrammar] takes rules as
// they are. [Merge] joins work that was split among machines.
//
// Package corpus reads and writes the sentences, package eval scores the trees,
// and package experiment compares methods.
package espalier
