package espalier

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
)

// Extend returns a model that has learned from further sentences as well, by the
// same method and options. It leaves m unchanged. Read the sentences with
// [Model.ReadOptions], so that they are split as the first ones were.
func (m *Model) Extend(ctx context.Context, sentences Sentences, run Run) (*Model, error) {
	if err := cmp.Or(run.check(), m.CheckExtend(Options{}, func(Option) bool { return false })); err != nil {
		return nil, err
	}
	text, err := readText(ctx, sentences, m.method, Options{Tags: m.manifest.Tags})
	if err != nil {
		return nil, err
	}
	manifest := m.manifest
	manifest.Corpus.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(manifest.Corpus.Digest+text.Digest())))
	manifest.Corpus.Sentences += text.Len()
	manifest.Corpus.Tokens += text.Tokens()
	learned, err := m.method.extend(ctx, m.learned, &text.Text, manifest.Options, run.forLearner())
	if err != nil {
		return nil, err
	}
	extended := &Model{manifest: manifest, method: m.method, learned: learned}
	if m.spellings != nil {
		if extended.spellings, err = m.spellings.plus(text.Uses()); err != nil {
			return nil, err
		}
	}
	return extended, nil
}

// CheckExtend refuses a model that cannot take more sentences, and any given option
// that differs from the model's own. "method", "effort", "seed" and "tags" count
// as options.
func (m *Model) CheckExtend(options Options, given func(Option) bool) error {
	if m.method.extend == nil {
		return fmt.Errorf("the method %s cannot add sentences to a model; methods that can: %s", m.method.Name,
			methodsThat(func(method Method) bool { return method.extend != nil }))
	}
	own := Options{Options: m.manifest.Options}
	refuse := func(option Option) error {
		return fmt.Errorf("a model is extended with its own options (%s); drop --%s", m.Flags(), option)
	}
	for _, universal := range []struct {
		option Option
		same   bool
	}{
		{"method", options.Method == m.method.Name},
		{"effort", options.forLearner(m.method).Effort == own.Effort},
		{"seed", options.Seed == own.Seed},
		{"tags", options.Tags == m.manifest.Tags},
	} {
		if given(universal.option) && !universal.same {
			return refuse(universal.option)
		}
	}
	for _, setting := range settings {
		if given(setting.Option) && setting.text(&options) != setting.text(&own) {
			return refuse(setting.Option)
		}
	}
	return nil
}
