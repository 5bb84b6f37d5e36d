package espalier

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Option is the name of a setting that only some methods take.
type Option string

// Setting is the row of an [Option], from which its flag, its help and its
// field in the workbench are made.
type Setting struct {
	Option  Option
	Usage   string
	Value   ValueKind
	Choices []string // of a Name

	set  func(*Options, string) error // nil for a File, which the caller reads
	text func(*Options) string        // empty at the default
}

// ValueKind is what a setting takes, as help spells it.
type ValueKind string

// The kinds of value.
const (
	Switch ValueKind = ""
	Whole  ValueKind = "N"
	Real   ValueKind = "X"
	Name   ValueKind = "NAME"
	List   ValueKind = "LIST"
	File   ValueKind = "FILE"
)

// Settings lists the settings that some method of the kind takes.
func Settings(kind Kind) []Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(setting Setting) bool {
		return !slices.ContainsFunc(Methods(kind), func(method Method) bool { return method.Takes(setting.Option) })
	})
}

// Set gives an option the value that text spells, as its flag would. It also
// knows "effort", "seed" and "tags".
func (o *Options) Set(option Option, text string) error {
	for _, setting := range slices.Concat(universalSettings, settings) {
		switch {
		case setting.Option != option:
		case setting.Value == File:
			return fmt.Errorf("%s names a file, and cannot be set here", option)
		default:
			return setting.set(o, text)
		}
	}
	return fmt.Errorf("there is no option %q", option)
}

// noMost is the upper bound of a number that has none of its own.
const noMost = math.MaxInt32

func wholeSetting(option Option, least, most int, field func(*Options) *int, usage string) Setting {
	return Setting{Option: option, Usage: usage, Value: Whole,
		set: func(o *Options, text string) error {
			number, err := ParseWhole(text, least, most)
			if err == nil {
				*field(o) = number
			}
			return err
		},
		text: func(o *Options) string { return unlessZero(*field(o)) },
	}
}

// ParseWhole reads a whole number within bounds, or says what they are.
func ParseWhole(text string, least, most int) (int, error) {
	number, err := strconv.Atoi(text)
	switch {
	case err != nil || number < least:
		return 0, fmt.Errorf("give a whole number, %d or more", least)
	case number > most:
		return 0, fmt.Errorf("give %d at most", most)
	}
	return number, nil
}

// realSetting takes a number above zero.
func realSetting(option Option, most float64, field func(*Options) *float64, usage string) Setting {
	return Setting{Option: option, Usage: usage, Value: Real,
		set: func(o *Options, text string) error {
			number, err := strconv.ParseFloat(text, 64)
			if err != nil || !(0 < number && number <= most) {
				return fmt.Errorf("give a number above 0, and %v at most", most)
			}
			*field(o) = number
			return nil
		},
		text: func(o *Options) string { return unlessZero(*field(o)) },
	}
}

func switchSetting(option Option, field func(*Options) *bool, usage string) Setting {
	return Setting{Option: option, Usage: usage, Value: Switch,
		set: func(o *Options, text string) error {
			on, err := strconv.ParseBool(text)
			if err != nil {
				return errors.New("give true or false")
			}
			*field(o) = on
			return nil
		},
		text: func(o *Options) string { return unlessZero(*field(o)) },
	}
}

// nameSetting takes one of a few words. The first is the default, and is kept
// as the empty string, so that equal choices give equal files.
func nameSetting[T ~string](option Option, choices []T, field func(*Options) *T, usage string) Setting {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	return Setting{Option: option, Usage: usage, Value: Name, Choices: words,
		set: func(o *Options, text string) error {
			if !slices.Contains(words, text) {
				return fmt.Errorf("choose from %s", strings.Join(words, ", "))
			}
			if *field(o) = T(text); text == words[0] {
				*field(o) = ""
			}
			return nil
		},
		text: func(o *Options) string {
			if *field(o) == choices[0] {
				return ""
			}
			return string(*field(o))
		},
	}
}

// fileSetting is a setting whose flag the command line declares and reads.
func fileSetting(option Option, given func(*Options) bool) Setting {
	return Setting{Option: option, Value: File, text: func(o *Options) string {
		if given(o) {
			return string(File)
		}
		return ""
	}}
}

func unlessZero[T comparable](value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprint(value)
}
