package draw_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/gallery"
)

func TestLaTeXCompilesAndKeepsItsWords(t *testing.T) {
	if os.Getenv("ESPALIER_LATEX_TESTS") != "1" {
		t.Skip("set ESPALIER_LATEX_TESTS=1, with pdflatex, xelatex and pdftotext installed")
	}
	sentences := gallery.Sentences
	scripts := slices.Concat(sentences["chinese"][:3], sentences["arabic"][5:], sentences["emoji"])
	long := gallery.Of(sentences["long"])
	for name, test := range map[string]struct {
		program  string
		pictures map[string]draw.Picture
		words    []string // that each page must show
	}{
		"markup":            {"pdflatex", gallery.Of(gallery.Markup), gallery.Markup},
		"markup in Unicode": {"xelatex", gallery.Of(gallery.Markup), gallery.Markup},
		"long":              {"pdflatex", map[string]draw.Picture{"tree": long["marked"], "arcs": long["arcs"]}, sentences["long"]},
		"scripts":           {"xelatex", gallery.Of(scripts), []string{"园丁", "Жёлудь", "ʃwə", "naïve", "☺", "U+1F989", "،"}},
		"scripts, no fonts": {"pdflatex", gallery.Of(scripts), nil},
		"nothing":           {"pdflatex", map[string]draw.Picture{"tree": draw.Tree{}, "arcs": draw.Arcs{}, "curves": draw.Curves{}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, kinds := t.TempDir(), slices.Sorted(maps.Keys(test.pictures))
			var pictures []draw.Picture
			for _, kind := range kinds {
				pictures = append(pictures, test.pictures[kind])
			}
			if err := os.WriteFile(filepath.Join(folder, "pictures.tex"), []byte(draw.LaTeX(0, pictures...)), 0o600); err != nil {
				t.Fatal(err)
			}
			run := func(program string, args ...string) string {
				command := exec.CommandContext(t.Context(), program, args...)
				command.Dir = folder
				output, err := command.Output()
				if err != nil {
					t.Fatalf("%s: %v\n%s", program, err, output[max(len(output)-2000, 0):])
				}
				return string(output)
			}
			run(test.program, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "pictures.tex")
			pages := strings.Split(strings.ReplaceAll(run("pdftotext", "-raw", "pictures.pdf", "-"), " ", ""), "\f")
			if len(pages)-1 != len(kinds) {
				t.Fatalf("%d pictures gave %d pages", len(kinds), len(pages)-1)
			}
			for i, kind := range kinds {
				for _, word := range test.words {
					if !strings.Contains(pages[i], strings.ReplaceAll(word, "'", "’")) {
						t.Errorf("the %s lacks %q:\n%s", kind, word, pages[i])
					}
				}
			}
		})
	}
}
