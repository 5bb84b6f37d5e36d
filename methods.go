package espalier

import (
	"context"
	"slices"

	"github.com/espalier-nlp/espalier/chart/sparse"
	"github.com/espalier-nlp/espalier/learn/abl"
	"github.com/espalier-nlp/espalier/learn/adios"
	"github.com/espalier-nlp/espalier/learn/baseline"
	"github.com/espalier-nlp/espalier/learn/ccm"
	"github.com/espalier-nlp/espalier/learn/chunkmerge"
	"github.com/espalier-nlp/espalier/learn/classes"
	"github.com/espalier-nlp/espalier/learn/distributional"
	"github.com/espalier-nlp/espalier/learn/dmv"
	"github.com/espalier-nlp/espalier/learn/dop"
	"github.com/espalier-nlp/espalier/learn/emile"
	"github.com/espalier-nlp/espalier/learn/frames"
	"github.com/espalier-nlp/espalier/learn/insideout"
	"github.com/espalier-nlp/espalier/learn/latent"
	"github.com/espalier-nlp/espalier/learn/neural"
	"github.com/espalier-nlp/espalier/learn/ngram"
	"github.com/espalier-nlp/espalier/learn/paskin"
	"github.com/espalier-nlp/espalier/learn/readable"
	"github.com/espalier-nlp/espalier/learn/treebank"
	"github.com/espalier-nlp/espalier/learn/udop"
	"github.com/espalier-nlp/espalier/learn/yuret"
	"github.com/espalier-nlp/espalier/lexicon"
	"github.com/espalier-nlp/espalier/model"
)

// methods is the method table, which help, the manual, compare, the workbench and
// Load all read. The first of each kind is its default.
var methods = []Method{
	{
		Name:         "neural",
		Kind:         Unsupervised,
		Summary:      "an ensemble of neural PCFGs, steered by a span prior",
		Citation:     `Liu, Yang, Kim and Tu 2023, "Simple Hardware-Efficient PCFGs with Independent Left and Right Productions"`,
		Capabilities: []Capability{Parsing, Bracketing, Scoring, Generating, Describing, Exporting},
		Options:      []Option{MaxLength, Members, Steps, Direction, KeepCase, PlainPunctuation, Brackets},
		induce:       neural.Induce,
		load:         neural.Load,
		merge:        neural.Merge,
	},
	{
		Name:         "inside-outside",
		Kind:         Unsupervised,
		Summary:      "EM on a PCFG, from your grammar or from random starts",
		Citation:     "Lari and Young 1990, and for brackets Pereira and Schabes 1992",
		Capabilities: withRulesAndSpans,
		Options:      []Option{StartGrammar, Restarts, Iterations, Nonterminals, Preterminals, MaxLength, KeepCase, Brackets},
		Traced:       true,
		induce:       insideout.Induce,
		load:         insideout.Load,
		merge:        insideout.Merge,
	},
	{
		Name:         "ngram",
		Kind:         Unsupervised,
		Summary:      "a Kneser-Ney n-gram model, to mix with a grammar",
		Citation:     `Chen and Goodman 1998, "An Empirical Study of Smoothing Techniques for Language Modeling"`,
		Capabilities: []Capability{Scoring, Generating, Describing},
		Options:      []Option{Order, MaxLength, KeepCase},
		induce:       ngram.Induce,
		load:         ngram.Load,
	},
	{
		Name:         "dmv",
		Kind:         Unsupervised,
		Summary:      "heads and dependents, by the dependency model with valence",
		Citation:     kleinAndManning,
		Capabilities: []Capability{Parsing, Attaching, Bracketing, Describing},
		Options:      []Option{Published, Leaves, Classes, Iterations, Members, Direction, MaxLength, KeepCase, PlainPunctuation},
		Traced:       true,
		induce:       dmv.Induce,
		load:         asLoader(dmv.Load),
	},
	{
		Name:         "ccm",
		Kind:         Unsupervised,
		Summary:      "phrases, by the tags in a span and around it",
		Citation:     `Klein and Manning 2002, "A Generative Constituent-Context Model for Improved Grammar Induction"`,
		Capabilities: []Capability{Parsing, Bracketing, Describing},
		Options:      []Option{Start, Classes, Iterations, MaxLength, KeepCase, PlainPunctuation},
		Traced:       true,
		induce:       ccm.Induce,
		load:         asLoader(ccm.Load),
	},
	{
		Name:         "dmv-ccm",
		Kind:         Unsupervised,
		Summary:      "phrases and heads, by the product of dmv and ccm",
		Citation:     kleinAndManning,
		Capabilities: []Capability{Parsing, Attaching, Bracketing, Describing},
		Options:      []Option{Start, Classes, Iterations, MaxLength, KeepCase, PlainPunctuation},
		Traced:       true,
		induce:       ccm.InduceProduct,
		load:         asLoader(ccm.Load),
	},
	{
		Name:         "class-dependency",
		Kind:         Unsupervised,
		Summary:      "dependencies between word classes, without valence",
		Citation:     `Carroll and Charniak 1992, "Two Experiments on Learning Probabilistic Dependency Grammars from Corpora"`,
		Capabilities: []Capability{Parsing, Attaching, Bracketing, Describing},
		Options:      []Option{Classes, Iterations, MaxLength, KeepCase, PlainPunctuation},
		Traced:       true,
		induce:       dmv.InduceStopless,
		load:         asLoader(dmv.Load),
	},
	{
		Name:         "paskin",
		Kind:         Unsupervised,
		Summary:      "dependencies between words, as grammatical bigrams",
		Citation:     `Paskin 2001, "Grammatical Bigrams"`,
		Capabilities: []Capability{Parsing, Attaching, Bracketing},
		Options:      []Option{Iterations, MaxLength, KeepCase, PlainPunctuation},
		Traced:       true,
		induce:       paskin.Induce,
		load:         asLoader(paskin.Load),
	},
	{
		Name:         "yuret",
		Kind:         Unsupervised,
		Summary:      "links between words that attract each other",
		Citation:     `Yuret 1998, "Discovery of Linguistic Relations Using Lexical Attraction"`,
		Capabilities: []Capability{Parsing, Attaching},
		Options:      []Option{MaxLength, KeepCase, PlainPunctuation},
		induce:       yuret.Induce,
		load:         asLoader(yuret.Load),
	},
	{
		Name:         "classes",
		Kind:         Unsupervised,
		Summary:      "word classes from neighbours and spelling, to tag text with",
		Citation:     `Kneser and Ney 1993, and Clark 2003, "Combining Distributional and Morphological Information for Part of Speech Induction"`,
		Capabilities: []Capability{Parsing, Tagging, Describing},
		Options:      []Option{Classes, KeepCase},
		induce: func(ctx context.Context, text *lexicon.Text, options model.Options, run model.Run) (model.Model, error) {
			return classes.Induce(ctx, text, options.Classes, lexicon.Options{KeepCase: options.KeepCase}, run)
		},
		load: asLoader(classes.Load),
	},
	{
		Name:         "adios",
		Kind:         Unsupervised,
		Summary:      "significant patterns and their classes; with --from chars, words",
		Citation:     `Solan, Horn, Ruppin and Edelman 2005, "Unsupervised Learning of Natural Languages"`,
		Capabilities: withRulesAndSpans,
		Options:      []Option{Mode, Members, Window, Drop, Significance, Overlap, Published, MaxLength, KeepCase},
		induce:       adios.Induce,
		load:         adios.Load,
	},
	{
		Name:         "abl",
		Kind:         Unsupervised,
		Summary:      "phrases from the parts in which aligned sentences differ",
		Citation:     `van Zaanen 2000, "ABL: Alignment-Based Learning"`,
		Capabilities: withRulesAndSpans,
		Options:      []Option{Alignment, Selection, MaxLength, KeepCase},
		induce:       abl.Induce,
		extend:       abl.Extend,
		load:         abl.Load,
	},
	{
		Name:         "emile",
		Kind:         Unsupervised,
		Summary:      "types from expressions that share whole-sentence contexts",
		Citation:     `Adriaans, Trautwein and Vervoort 2000, "Towards High Speed Grammar Induction on Large Text Corpora"`,
		Capabilities: withRulesAndSpans,
		Options:      []Option{MaxLength, KeepCase},
		induce:       emile.Induce,
		load:         readable.Load,
	},
	{
		Name:         "distributional",
		Kind:         Unsupervised,
		Summary:      "phrases from clusters of tag sequences with like neighbours",
		Citation:     `Clark 2001, "Unsupervised Induction of Stochastic Context-Free Grammars using Distributional Clustering"`,
		Capabilities: withRulesAndSpans,
		Options:      []Option{Classes, MaxLength, KeepCase},
		induce:       distributional.Induce,
		load:         readable.Load,
	},
	{
		Name:         "chunk-merge",
		Kind:         Unsupervised,
		Summary:      "the chunks and merges that shorten the description of the text",
		Citation:     `Stolcke and Omohundro 1994, "Inducing Probabilistic Grammars by Bayesian Model Merging"`,
		Capabilities: withRulesAndSpans,
		Options:      []Option{FromClusters, MaxLength, KeepCase},
		induce:       chunkmerge.Induce,
		load:         readable.Load,
	},
	{
		Name:         "latent",
		Kind:         Supervised,
		Summary:      "a product of grammars with hidden substates, guided by a small network",
		Citation:     `Petrov 2010, "Products of Random Latent Variable Grammars"`,
		Capabilities: []Capability{Parsing, Ranking, Bracketing, Describing},
		Options:      []Option{Members, MaxLength, HeldOut},
		train:        latent.Train,
		load:         latent.Load,
	},
	{
		Name:         "pcfg",
		Kind:         Supervised,
		Summary:      "the treebank's own grammar, Markovised",
		Citation:     `Klein and Manning 2003, "Accurate Unlexicalized Parsing"`,
		Capabilities: withRules,
		Options:      []Option{Horizontal, Vertical, MaxLength, KeepCase, HeldOut},
		train:        treebank.Train,
		load:         treebank.Load,
	},
	{
		Name:         "double-dop",
		Kind:         Supervised,
		Summary:      "the largest fragments that pairs of trees share",
		Citation:     `Sangati and Zuidema 2011, "Accurate Parsing with Compact Tree-Substitution Grammars: Double-DOP"`,
		Capabilities: []Capability{Parsing, Ranking, Choosing, Describing},
		Options:      []Option{Horizontal, Vertical, MaxLength, KeepCase, HeldOut},
		train:        dop.TrainDouble,
		load:         dop.Load,
	},
	{
		Name:         "dop",
		Kind:         Supervised,
		Summary:      "all the fragments of the treebank, under a choice of estimators",
		Citation:     `Bod 1992, and Goodman 2003, "Efficient Parsing of DOP with PCFG-Reductions"`,
		Capabilities: []Capability{Parsing, Ranking, Choosing, Describing},
		Options:      []Option{Estimator, MaxDepth, MaxWords, MaxSites, MinCount, Iterations, Horizontal, Vertical, MaxLength, KeepCase, HeldOut},
		train:        dop.Train,
		load:         dop.Load,
	},
	{
		Name:         "udop",
		Kind:         Unsupervised,
		Summary:      "the fragments of all binary trees of each sentence",
		Citation:     `Bod 2006, "An All-Subtrees Approach to Unsupervised Parsing"`,
		Capabilities: []Capability{Parsing, Choosing, Describing},
		Options:      []Option{MaxFrontier, EveryTree, MaxLength, KeepCase, PlainPunctuation},
		induce:       udop.Induce,
		load:         udop.Load,
	},
	{
		Name:         "dop-abl",
		Kind:         Unsupervised,
		Summary:      "a fragment grammar chooses among the hypotheses of abl",
		Citation:     `van Zaanen 2000, "ABL: Alignment-Based Learning"`,
		Capabilities: []Capability{Parsing, Choosing, Describing},
		Options:      []Option{Alignment, Incremental, Iterations, MaxFrontier, MaxLength, KeepCase, PlainPunctuation},
		induce:       udop.InduceAligned,
		load:         udop.Load,
	},
	{
		Name:         "frames",
		Kind:         Supervised,
		Summary:      "the dependents that each word takes, smoothed by learned edits",
		Citation:     `Eisner 2002, "Transformational Priors Over Grammars"`,
		Capabilities: []Capability{Describing},
		Options:      []Option{HeadRules, FrameCounts, Punctuation, FunctionTags, KeepCase},
		trainAsGiven: trainFrames,
		load:         frames.Load,
	},
	fixedMethod("left", "baseline: left-branching trees", baseline.Left{}),
	fixedMethod("right", "baseline: right-branching trees", baseline.Right{}),
	{
		Name:         "random",
		Kind:         Unsupervised,
		Summary:      "baseline: uniformly random binary trees",
		Capabilities: []Capability{Parsing},
		induce: func(_ context.Context, _ *lexicon.Text, options model.Options, _ model.Run) (model.Model, error) {
			return baseline.Random{Seed: options.Seed}, nil
		},
		load: baseline.LoadRandom,
	},
	writtenGrammar,
}

var (
	withRules         = []Capability{Parsing, Ranking, Counting, Scoring, Generating, Listing, Describing, Exporting}
	withRulesAndSpans = append(slices.Clip(withRules), Bracketing)
)

var writtenGrammar = Method{
	Name:         "grammar",
	Kind:         Written,
	Summary:      "a context-free grammar, as written",
	Capabilities: withRulesAndSpans,
	load:         sparse.Load,
}

const kleinAndManning = `Klein and Manning 2004, "Corpus-Based Induction of Syntactic Structure"`

// fixedMethod is the row of a parser that is the same whatever the text.
func fixedMethod(name, summary string, parser model.Model) Method {
	return Method{
		Name:         name,
		Kind:         Unsupervised,
		Summary:      summary,
		Capabilities: []Capability{Parsing},
		induce: func(context.Context, *lexicon.Text, model.Options, model.Run) (model.Model, error) {
			return parser, nil
		},
		load: func(model.Archive) (model.Model, error) { return parser, nil },
	}
}

func asLoader[M model.Model](load func(model.Archive) (M, error)) func(model.Archive) (model.Model, error) {
	return func(from model.Archive) (model.Model, error) { return load(from) }
}
