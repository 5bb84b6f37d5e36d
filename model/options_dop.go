package model

// DopOptions are for the fragment grammars.
type DopOptions struct {
	Estimator Estimator `json:"estimator,omitzero"`

	// Limits on the fragments of dop. Single rules are kept whatever these say.
	MaxDepth int `json:"max_depth,omitzero"`
	MaxWords int `json:"max_words,omitzero"`
	MaxSites int `json:"max_sites,omitzero"`
	MinCount int `json:"min_count,omitzero"`

	MaxFrontier int  `json:"max_frontier,omitzero"` // words and sites in a fragment of udop or dop-abl
	EveryTree   bool `json:"every_tree,omitzero"`   // udop counts each tree once, not each sentence
	Incremental bool `json:"incremental,omitzero"`  // dop-abl learns sentence by sentence
}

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
