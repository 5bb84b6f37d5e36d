package web

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// orchard is the demo's text.
var orchard = string(must(os.ReadFile("../cli/orchard.txt")))

func induce(t *testing.T, text string, options espalier.Options) *espalier.Model {
	reader := must(corpus.NewReader(strings.NewReader(text), "text", corpus.ReadOptions{}))
	return must(espalier.Induce(t.Context(), reader.All(), options, espalier.Run{}))
}

// object is a JSON object to send.
type object = map[string]any

// client talks to a server of its own, on loopback.
type client struct {
	*testing.T
	*httptest.Server
	workbench *Server
}

func start(t *testing.T, config Config) client {
	workbench := must(New(config))
	server := httptest.NewServer(workbench)
	t.Cleanup(server.Close)
	return client{t, server, workbench}
}

// open posts a body, which is JSON already if it is a string.
func (c client) open(ctx context.Context, path string, body any) (*http.Response, error) {
	text, isText := body.(string)
	if !isText {
		text = string(must(json.Marshal(body)))
	}
	return c.Client().Do(must(http.NewRequestWithContext(ctx, http.MethodPost, c.URL+path, strings.NewReader(text))))
}

func (c client) post(path string, body any) (status int, reply []byte) {
	response := must(c.open(c.Context(), path, body))
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

// ask decodes a reply, which must be a success.
func (c client) ask[Reply any](path string, body any) (reply Reply) {
	c.Helper()
	status, text := c.post(path, body)
	if err := json.Unmarshal(text, &reply); err != nil || status != http.StatusOK {
		c.Fatalf("%s gave %d, %v: %s", path, status, err, text)
	}
	return reply
}

type records[Record any] struct {
	Records []Record `json:"records"`
	Error   string   `json:"error"`
}

// learned returns the last news of a job.
func (c client) learned(request object) (last news) {
	c.Helper()
	status, text := c.post("/page/learn", request)
	for line := range bytes.Lines(text) {
		last = news{}
		if err := json.Unmarshal(line, &last); err != nil {
			c.Fatalf("status %d, %v: %s", status, err, line)
		}
	}
	return last
}

func (c client) await(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("after a minute it is not so that %s", what)
		}
	}
}

func (c client) jobsRunning() int {
	c.workbench.jobs.Lock()
	defer c.workbench.jobs.Unlock()
	return len(c.workbench.jobs.stops)
}
