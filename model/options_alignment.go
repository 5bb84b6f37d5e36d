package model

// AlignmentOptions are for abl, emile, distributional and chunk-merge.
type AlignmentOptions struct {
	Alignment Alignment `json:"alignment,omitzero"`
	Selection Selection `json:"selection,omitzero"`

	FromClusters bool `json:"from_clusters,omitzero"` // chunk-merge starts from the grammar of distributional
}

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
