package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/lists"
	"github.com/espalier-nlp/espalier/internal/modelfile"
	"github.com/espalier-nlp/espalier/learn/adios"
)

const toJSON = "json"

// spectra is what the command finds, and its JSON.
type spectra struct {
	Names      []string         `json:"names"`
	Spectra    []adios.Spectrum `json:"spectra"`
	Distances  [][]float64      `json:"distances"`
	Dendrogram cluster          `json:"dendrogram"`
}

type cluster struct {
	Name     string    `json:"name,omitzero"`
	Height   float64   `json:"height"`
	Children []cluster `json:"children,omitzero"`
}

func (a *app) spectraCommand() *cobra.Command {
	in, top := input{required: true}, 12
	var format draw.Format
	command := &cobra.Command{
		Use:   "spectra FILE...",
		Short: "Compare texts by the shapes of their patterns",
		Long: `Give the pattern spectrum of each FILE, the distances between them, and their
dendrogram. A FILE is a model that adios made, or a text, on which one learner is run.

A pattern's type spells its parts: T for a word, E for a class and P for a pattern.
A spectrum is the share of each type. Distances are Euclidean, and clusters are
joined by average linkage. As SVG or LaTeX, only the dendrogram is written.`,
		Example: `  espalier spectra english.esp
  espalier spectra genesis/*.txt
  espalier spectra *.esp --to svg > languages.svg`,
		Args: arguments(1, mostSpectra),
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 1 && (format == draw.AsSVG || format == draw.AsLaTeX) {
				return wrongCall{errors.New("a dendrogram needs two files or more")}
			}
			found := spectra{Names: shortNames(paths)}
			for _, path := range paths {
				spectrum, err := a.spectrumOf(command.Context(), &in, path)
				if err != nil {
					return err
				}
				found.Spectra = append(found.Spectra, spectrum)
			}
			found.Distances = adios.Distances(found.Spectra)
			found.Dendrogram = named(adios.Link(found.Distances), found.Names)
			return a.printSpectra(found, format, top)
		},
	}
	in.addFlags(command)
	choiceFlag(command, command.Flags(), &format, "to", draw.AsText, "the output's format", draw.AsText, toJSON, draw.AsSVG, draw.AsLaTeX)
	command.Flags().Var(atLeast(0, &top), "top", "types of pattern to list as text, or 0 for all")
	return command
}

// mostSpectra bounds the table of distances.
const mostSpectra = 2000

func (a *app) spectrumOf(ctx context.Context, in *input, path string) (adios.Spectrum, error) {
	var learned *espalier.Model
	var err error
	if isText(path) {
		options := espalier.Options{Method: "adios", Characters: in.Format == corpus.Chars, Seed: a.seed, Members: 1}
		learned, err = espalier.Induce(ctx, a.sentences(in, path), options, espalier.Run{Threads: a.threads, Progress: a.report.progress})
	} else {
		learned, err = a.loadModel([]string{path})
	}
	if err != nil {
		return nil, err
	}
	patterns, ok := learned.Learned().(interface{ Spectrum() adios.Spectrum })
	if !ok {
		return nil, fmt.Errorf("%s: its method is %s; a spectrum needs a text, or a model from 'espalier induce --method adios'", path, learned.Method().Name)
	}
	spectrum := patterns.Spectrum()
	if spectrum == nil {
		return nil, fmt.Errorf("%s: there are no patterns, and so no spectrum", nameOf(path))
	}
	return spectrum, nil
}

func isText(path string) bool {
	_, err := modelfile.ReadManifest(path)
	return path == standardInput || errors.Is(err, modelfile.ErrNotModel)
}

// shortNames drops folders and extensions, unless two files would then have one name.
func shortNames(paths []string) (names []string) {
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(nameOf(path)), filepath.Ext(path))
		if name == "" || slices.Contains(names, name) {
			return paths
		}
		names = append(names, name)
	}
	return names
}

func named(c *adios.Cluster, names []string) cluster {
	if c.Parts == nil {
		return cluster{Name: names[c.Item]}
	}
	return cluster{Height: c.Height, Children: []cluster{named(c.Parts[0], names), named(c.Parts[1], names)}}
}

func (c cluster) drawn() *draw.Cluster {
	drawn := &draw.Cluster{Name: c.Name, Height: c.Height}
	for _, child := range c.Children {
		drawn.Children = append(drawn.Children, child.drawn())
	}
	return drawn
}

func (a *app) printSpectra(found spectra, format draw.Format, top int) error {
	if format == toJSON {
		return a.printJSON(found)
	}
	if format == draw.AsText {
		a.printShares(found, top)
		if len(found.Names) == 1 {
			return nil
		}
		rows := [][]string{{"", ""}}
		for i, name := range found.Names {
			rows[0] = append(rows[0], strconv.Itoa(i+1))
			rows = append(rows, append([]string{strconv.Itoa(i + 1), draw.Printable(name)}, formatEach("%.3f", found.Distances[i])...))
		}
		a.printTable("Distances", rows, "rl"+strings.Repeat("r", len(found.Names)))
		fmt.Fprintln(a.out)
	}
	return draw.Write(a.out, format, outputWidth(), draw.Dendrogram{Caption: "Clusters, by mean distance", Root: found.Dendrogram.drawn()})
}

// printShares gives each spectrum a row, and the commonest types a column.
func (a *app) printShares(found spectra, top int) {
	totals := adios.Spectrum{}
	for _, spectrum := range found.Spectra {
		for kind, share := range spectrum {
			totals[kind] += share
		}
	}
	kinds := lists.Commonest(totals, len(totals))
	title := "Patterns by type, in percent"
	if 0 < top && top < len(kinds) {
		title, kinds = fmt.Sprintf("%s (the %d commonest of %d types)", title, top, len(kinds)), kinds[:top]
	}
	rows := [][]string{append([]string{""}, kinds...)}
	for i, spectrum := range found.Spectra {
		row := []string{draw.Printable(found.Names[i])}
		for _, kind := range kinds {
			row = append(row, fmt.Sprintf("%.1f", 100*spectrum[kind]))
		}
		rows = append(rows, row)
	}
	a.printTable(title, rows, "l"+strings.Repeat("r", len(kinds)))
}

func formatEach(format string, numbers []float64) (cells []string) {
	for _, number := range numbers {
		cells = append(cells, fmt.Sprintf(format, number))
	}
	return cells
}
