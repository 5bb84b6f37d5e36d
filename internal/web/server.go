// Package web is the workbench and the JSON API under it. It keeps everything in
// memory, and opens no file.
package web

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/model"
)

//go:embed page
var embedded embed.FS

// Config is what a server starts with.
type Config struct {
	Model     *espalier.Model // answers the requests that name none; may be nil
	ModelName string
	Text      string   // a sample to learn from
	Hosts     []string // names that the server goes by, besides localhost and its address
	Threads   int      // 0 for all cores
}

// Server is an [http.Handler].
type Server struct {
	config Config
	routes *http.ServeMux
	shelf  *shelf
	jobs   jobs

	// A query takes a seat before its body is read, and a turn before it is worked
	// on. Together they bound memory, however many clients there are.
	seats, turns chan struct{}
}

// New returns a server that has the example grammars, and the config's model.
func New(config Config) (*Server, error) {
	config.Threads = model.Run{Threads: config.Threads}.Workers()
	shelf, err := newShelf(config.Model, config.ModelName)
	if err != nil {
		return nil, err
	}
	page, err := fs.Sub(embedded, "page")
	if err != nil {
		return nil, err
	}
	s := &Server{
		config: config, routes: http.NewServeMux(), shelf: shelf,
		seats: make(chan struct{}, maxQueries), turns: make(chan struct{}, max(config.Threads, 2)),
	}
	s.routes.Handle("GET /", http.FileServerFS(page))
	for pattern, handle := range map[string]handler{
		"POST /api/parse":       query(s, s.parse),
		"POST /api/score":       query(s, s.score),
		"POST /api/generate":    query(s, s.generate),
		"GET /api/models":       s.listModels,
		"GET /api/":             listRoutes,
		"POST /api/":            listRoutes,
		"GET /page/form":        s.describeForm,
		"POST /page/learn":      s.learn,
		"POST /page/stop/{job}": s.stop,
		"POST /page/inspect":    query(s, inspect),
		"POST /page/describe":   query(s, describe),
		"POST /page/pattern":    query(s, pattern),
		"POST /page/export":     query(s, export),
		"POST /page/save":       query(s, save),
	} {
		s.routes.Handle(pattern, handle)
	}
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if err := s.admit(r); err != nil {
		newReply(w).fail(err)
		return
	}
	s.routes.ServeHTTP(w, r)
}

// Serve answers on the listener until ctx is cancelled, which also ends all work.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: patience, ReadTimeout: 4 * patience, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
