package model

// Effort trades time for accuracy.
type Effort string

// The efforts, from fastest to most accurate.
const (
	Quick  Effort = "quick"
	Normal Effort = "normal"
	Best   Effort = "best"
)

// Direction is the side on which a language tends to put the head of a phrase.
type Direction string

// The directions. Auto decides from the text.
const (
	Auto      Direction = "auto"
	HeadFirst Direction = "head-first"
	HeadLast  Direction = "head-last"
)

// NoLeaves is the Leaves that lets every word take dependents.
const NoLeaves = "none"

// Start is the distribution over binary trees from which EM sets out.
type Start string

// The starts.
const (
	SplitUniform Start = "split" // each split of a span is as likely as another
	TreeUniform  Start = "tree"  // each tree is
)

// Mode is what adios does with a pattern that it has found.
type Mode string

// The modes. AutoMode is FindWords for a text of characters, and else ContextFree.
const (
	AutoMode         Mode = "auto"
	ContextFree      Mode = "context-free"      // every match becomes the pattern
	ContextSensitive Mode = "context-sensitive" // only matches that are significant where they stand
	FindWords        Mode = "words"             // patterns without classes are the words of unspaced text
)

// Alignment is how abl finds the parts of sentences that can replace each other.
type Alignment string

// The alignments: three of pairs of sentences, and four by a suffix tree.
const (
	EditAlignment   Alignment = "edit"   // the one of least edit distance
	BiasedAlignment Alignment = "biased" // the same, preferring to link words at like places
	AllAlignments   Alignment = "all"    // each to which no link can be added

	SuffixAlignment Alignment = "suffix" // from where sentences part, to their ends
	PrefixAlignment Alignment = "prefix" // from their starts, to where they meet
	BothAlignments  Alignment = "both"   // suffixes and prefixes
	InfixAlignment  Alignment = "infix"  // from where sentences part, to where they meet
)

// Selection is how abl chooses among hypotheses that cross.
type Selection string

// The selections.
const (
	FirstSelection  Selection = "first"  // the older wins
	LeafSelection   Selection = "leaf"   // by how often its words are a hypothesis
	BranchSelection Selection = "branch" // the same, within its type
)

// Estimator is how dop weighs fragments.
type Estimator string

// The estimators.
const (
	EqualWeights      Estimator = "equal-weights" // each node shares one unit among its fragments
	RelativeFrequency Estimator = "dop1"
	Bonnema           Estimator = "bonnema" // each derivation of a tree is as likely as another
	BodWeights        Estimator = "bod"     // relative frequency, over the count of the root's label
	MaximumLikelihood Estimator = "likelihood"
	BackOff           Estimator = "back-off"
	DopStar           Estimator = "dop-star" // by the shortest derivations of held-out trees
)

// WholeRules is the Horizontal that keeps every rule as the treebank has it.
const WholeRules = -1
