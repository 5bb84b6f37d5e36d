package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/espalier-nlp/espalier/internal/web"
)

const (
	loopback    = "127.0.0.1"
	defaultPort = 7737
)

func (a *app) serveCommand() *cobra.Command {
	config := web.Config{Text: orchardTales}
	host, port := loopback, defaultPort
	command := &cobra.Command{
		Use:   "serve [MODEL]",
		Short: "Open a workbench for the browser, and a JSON API",
		Long: `Serve a workbench at the address that is printed: learn from a text, see the
trees of a sentence, browse categories, edit a grammar, generate. Programs can
POST JSON to /api/parse, /api/score and /api/generate. Ctrl-C ends it.

` + modelHelp(),
		Example: `  espalier serve
  espalier serve book.esp --port 8080
  curl localhost:8080/api/parse -d '{"text": "The cat sat on the mat."}'`,
		Args: arguments(0, 1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				if config.Model, err = a.loadModel(args); err != nil {
					return err
				}
				config.ModelName = filepath.Base(args[0])
			}
			host = cmp.Or(host, loopback) // to net.Listen, no host means every one
			config.Hosts, config.Threads = append(config.Hosts, host), a.threads
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
			if err != nil && !command.Flags().Changed("port") {
				listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
			}
			if err != nil {
				return fmt.Errorf("%w; try another --port or --host", err)
			}
			defer listener.Close()
			return a.serve(command.Context(), config, listener)
		},
	}
	flags := command.Flags()
	flags.Var(&count{&port, 0, 65535}, "port", "the port, or 0 for any; if the default is taken, another is found")
	flags.StringVar(&host, "host", loopback, "the `ADDRESS` to listen on; whoever can reach it can use the server")
	flags.StringArrayVar(&config.Hosts, "allow-host", nil, "also answer to this `NAME` for the machine; may be repeated")
	return command
}

func (a *app) serve(ctx context.Context, config web.Config, listener net.Listener) error {
	server, err := web.New(config)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		a.report.warn("listening on %v, with no password: whoever can reach it can use the server and download its models", &address)
	}
	if address.IP.IsUnspecified() {
		address.IP = net.ParseIP(loopback)
	}
	fmt.Fprintf(a.out, "http://%v/\n", &address)
	if err := a.out.Flush(); err != nil {
		return err
	}
	a.report.note("Open that address in a browser. Ctrl-C ends the server, and the models learned in it.")
	return server.Serve(ctx, listener)
}
