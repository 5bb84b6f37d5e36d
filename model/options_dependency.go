package model

// DependencyOptions are for the dependency and constituent-context models.
type DependencyOptions struct {
	Variant Variant `json:"variant,omitzero"` // of dmv
	// Leaves lists, with commas, the tags or words to which dmv gives no
	// dependents, or is NoLeaves.
	Leaves string `json:"leaves,omitzero"`
	Start  Start  `json:"start,omitzero"` // of ccm
}

// NoLeaves is the Leaves that lets every word take dependents.
const NoLeaves = "none"

// Variant chooses between a model as it was published and an improved one.
type Variant string

// The variants.
const (
	Strongest Variant = "strongest"
	Published Variant = "published"
)

// Start is the distribution over binary trees from which EM sets out.
type Start string

// The starts.
const (
	SplitUniform Start = "split" // each split of a span is as likely as another
	TreeUniform  Start = "tree"  // each tree is
)
