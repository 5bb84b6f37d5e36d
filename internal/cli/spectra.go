package cli

import "github.com/spf13/cobra"

func (a *app) spectraCommands() []*cobra.Command { return nil }
