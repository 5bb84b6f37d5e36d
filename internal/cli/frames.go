package cli

import "github.com/spf13/cobra"

func (a *app) framesCommands() []*cobra.Command { return nil }
