package cli

import "github.com/spf13/cobra"

func (a *app) drawCommands() []*cobra.Command { return nil }
