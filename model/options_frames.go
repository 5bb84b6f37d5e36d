package model

// FramesOptions are for frames.
type FramesOptions struct {
	HeadRules    string `json:"head_rules,omitzero"`    // their text; "" for the built-in rules "content"
	Punctuation  bool   `json:"punctuation,omitzero"`   // marks are dependents
	FunctionTags bool   `json:"function_tags,omitzero"` // labels keep them, and relations their subtypes

	// FrameCounts are learned from beside the sentences. It is a pointer so that
	// options can be compared.
	FrameCounts *[]FrameCount `json:"-"`
}

// FrameCount is how often a word heads a frame, such as "NP _ NP" with the left
// side "S". The count may be a fraction.
type FrameCount struct {
	Word, Left, Frame string
	Count             float64
}

// Transformation is an edit of frames that a model has learned to favour.
type Transformation struct {
	Left string `json:"left"`
	Edit string `json:"edit"` // such as "insert PP at the end"
	// Uses is how many of the training entries it is expected to have helped derive.
	Uses float64 `json:"uses"`
	// From and To are the frames between which it is used most.
	From string `json:"from"`
	To   string `json:"to"`
}
