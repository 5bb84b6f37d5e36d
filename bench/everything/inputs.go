//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

func tenth(size int) int { return max(size/10, 1) }

func (b *bench) largestSize() int { return b.sizes[len(b.sizes)-1] }

func (b *bench) inputPath(name string, size int) string {
	return filepath.Join(b.folder, fmt.Sprintf("%s-%d", name, size))
}

func (b *bench) rulesPath() string { return filepath.Join(b.folder, "rules") }

// prepareInputs streams, since a child's peak memory is at least its parent's.
func (b *bench) prepareInputs(ctx context.Context) error {
	if err := os.MkdirAll(b.folder, 0o755); err != nil {
		return err
	}
	for _, input := range []struct{ format, first, later string }{
		{"tokens", "text", "new"}, {"brackets", "trees", "new-trees"}, {"conllu", "heads", "new-heads"},
	} {
		whole := filepath.Join(b.folder, input.format)
		if _, err := runProcess(ctx, commandLine, threads, whole, "convert", b.treebank, "--to", input.format); err != nil {
			return err
		}
		for _, size := range b.sizes {
			all := b.largestSize()
			if err := errors.Join(
				copySentences(b.inputPath(input.first, size), whole, func(i int) bool { return !isHeldOut(i) }, all, size),
				copySentences(b.inputPath(input.later, size), whole, isHeldOut, tenth(all), tenth(size)),
			); err != nil {
				return fmt.Errorf("%s: %w", b.treebank, err)
			}
		}
	}
	return errors.Join(os.WriteFile(b.rulesPath(), []byte("* left\n"), 0o600), b.findWord(ctx))
}

// isHeldOut picks every eleventh sentence.
func isHeldOut(sentence int) bool { return sentence%11 == 0 }

// copySentences takes a count of sentences evenly from the first so many of a kind. A
// treebank's genres come in runs, so its beginning would not be like the rest.
func copySentences(to, from string, isOfKind func(sentence int) bool, among, count int) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	lines, output, sentence, seen := bufio.NewScanner(source), bufio.NewWriter(target), 0, 0
	for seen < among && lines.Scan() {
		if isOfKind(sentence) && seen*count%among < count {
			output.WriteString(lines.Text() + "\n")
		}
		if filepath.Base(from) != "conllu" || lines.Text() == "" {
			if isOfKind(sentence) {
				seen++
			}
			sentence++
		}
	}
	if lines.Err() == nil && seen < among {
		return fmt.Errorf("its %d sentences are too few for the largest size and a tenth more", sentence)
	}
	return errors.Join(lines.Err(), output.Flush())
}

// findWord looks in the smallest input, so that every model knows the word.
func (b *bench) findWord(ctx context.Context) error {
	path := filepath.Join(b.folder, "frame")
	if _, err := runProcess(ctx, commandLine, threads, path, "frames", "list", b.inputPath("heads", b.sizes[0]), "--top", "1"); err != nil {
		return err
	}
	table, err := os.ReadFile(path)
	header, first, _ := strings.Cut(string(table), "\n")
	before, _, _ := strings.Cut(header, "word")
	if cells := strings.Split(first, "\t"); strings.Count(before, "\t") < len(cells) {
		b.word = cells[strings.Count(before, "\t")]
	}
	return err
}

var (
	argument = regexp.MustCompile(`\{[^}]+\}|\S+`)

	errNoInput = errors.New("the job that makes its input did not finish")
)

// arguments fills in a job's command, and first runs the jobs that it needs.
func (b *bench) arguments(ctx context.Context, t trial) (all, filled []string, _ error) {
	for _, word := range argument.FindAllString(findJob(t.job).command, -1) {
		if name, isPlaceholder := strings.CutPrefix(strings.TrimSuffix(word, "}"), "{"); isPlaceholder {
			if word = b.valueOf(ctx, name, t); word == "" {
				return nil, nil, errNoInput
			}
			filled = append(filled, word)
		}
		all = append(all, word)
	}
	return all, filled, nil
}

func (b *bench) valueOf(ctx context.Context, placeholder string, t trial) (value string) {
	switch placeholder {
	case "size":
		return strconv.Itoa(t.size)
	case "tenth":
		return strconv.Itoa(tenth(t.size))
	case "rules":
		return b.rulesPath()
	case "word":
		return b.word
	case "out":
		return b.outputPath(t)
	case "spare":
		return b.sparePath(t)
	}
	if placeholder[0] != ':' && placeholder[0] != '^' {
		return b.inputPath(placeholder, t.size)
	}
	for _, size := range b.sizes {
		needed := trial{placeholder[1:], size, commandLine, threads}
		if b.measure(ctx, needed).err != nil {
			break
		}
		if placeholder[0] == '^' || size == t.size {
			value = b.outputPath(needed)
		}
		if placeholder[0] == ':' && size == t.size {
			break
		}
	}
	return value
}

func (b *bench) outputPath(t trial) string {
	return filepath.Join(b.folder, fmt.Sprintf("%s-%d-%s-%d", strings.ReplaceAll(t.job, " ", "_"), t.size, t.route, t.threads))
}

func (b *bench) sparePath(t trial) string { return b.outputPath(t) + ".spare" }
