package grammar

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed examples
var examples embed.FS

// ExamplePrefix begins the name of a built-in grammar.
const ExamplePrefix = "example:"

// Examples names the built-in grammars, each with ExamplePrefix.
func Examples() (names []string) {
	files, _ := fs.ReadDir(examples, "examples") // the folder is compiled in
	for _, file := range files {
		names = append(names, ExamplePrefix+strings.TrimSuffix(file.Name(), ".cfg"))
	}
	return names
}

// Example returns one of the grammars that Examples names.
func Example(name string) (*Grammar, error) {
	text, err := ExampleText(name)
	if err != nil {
		return nil, err
	}
	return Read(strings.NewReader(text), name)
}

// ExampleText returns such a grammar as it is written, with its comments.
func ExampleText(name string) (string, error) {
	text, err := examples.ReadFile("examples/" + strings.TrimPrefix(name, ExamplePrefix) + ".cfg")
	if err != nil {
		return "", fmt.Errorf("there is no grammar %s; the examples are %s", name, strings.Join(Examples(), ", "))
	}
	return string(text), nil
}
