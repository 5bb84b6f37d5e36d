// Espalier learns a grammar from raw text and parses with it.
package main

import (
	"os"

	"github.com/espalier-nlp/espalier/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
