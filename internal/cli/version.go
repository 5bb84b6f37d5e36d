package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier/internal/modelfile"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  arguments(0, 0),
		Run:   func(*cobra.Command, []string) { fmt.Fprintln(a.out, "espalier", version()) },
	}
}

func version() string {
	return fmt.Sprintf("%s, model format %d, %s %s/%s", release(), modelfile.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// release is the tag or commit that the program was built from.
func release() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
