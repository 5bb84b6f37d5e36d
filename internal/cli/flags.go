package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/espalier-nlp/espalier"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	allowed []string
}

// choiceFlag adds a flag whose words help lists and the shell completes.
func choiceFlag[T ~string](command *cobra.Command, flags *pflag.FlagSet, value *T, name string, initial T, usage string, allowed ...T) {
	*value = initial
	flag := &choice[T]{value: value}
	for _, word := range allowed {
		flag.allowed = append(flag.allowed, string(word))
	}
	words := strings.Join(flag.allowed, "|")
	if len(words) > helpWidth*3/5 {
		words = strings.Join(flag.allowed, ", ") // so that help can wrap them
	}
	flags.Var(flag, name, words+": "+usage)
	completeWith(command, name, flag.allowed)
}

func completeWith(command *cobra.Command, name string, words []string) {
	if err := command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // the flag was declared twice
	}
}

func (c *choice[T]) String() string { return string(*c.value) }
func (c *choice[T]) Type() string   { return "NAME" }

func (c *choice[T]) Set(word string) error {
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = T(word)
	return nil
}

// count is a flag that takes a whole number within bounds.
type count struct {
	value       *int
	least, most int
}

func atLeast(least int, value *int) *count { return &count{value, least, math.MaxInt32} }

func (c *count) String() string { return strconv.Itoa(*c.value) }
func (c *count) Type() string   { return "N" }

func (c *count) Set(text string) error {
	number, err := espalier.ParseWhole(text, c.least, c.most)
	if err == nil {
		*c.value = number
	}
	return err
}
