package web

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
)

// These requests never leave memory, so the names and addresses are only headers.
func TestOnlyItsOwnNamesAndPagesAreAnswered(t *testing.T) {
	server := must(New(Config{Hosts: []string{"lab.example"}}))
	arrival := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP("192.0.2.7"), Port: 7737})
	for _, test := range []struct {
		host, origin, site string
		allowed            bool
	}{
		{"localhost:7737", "", "", true},
		{"LOCALHOST", "", "none", true},
		{"127.0.0.1:9000", "http://127.0.0.1:9000", "same-origin", true},
		{"[::1]:7737", "", "", true},
		{"192.0.2.7:7737", "", "", true},
		{"lab.example", "https://lab.example", "", true},
		{"192.0.2.8:7737", "", "", false},
		{"other.example:7737", "http://other.example:7737", "same-origin", false},
		{"localhost.other.example", "", "", false},
		{"127.0.0.1.other.example", "", "", false},
		{"", "", "", false},
		{"localhost:7737", "http://other.example", "", false},
		{"localhost:7737", "http://localhost:3000", "", false},
		{"localhost:7737", "null", "", false},
		{"localhost:7737", "", "cross-site", false},
		{"localhost:7737", "", "same-site", false},
	} {
		for path, method := range map[string]string{"/api/models": "GET", "/main.js": "GET", "/api/generate": "POST"} {
			request := httptest.NewRequestWithContext(arrival, method, path, strings.NewReader(`{"model": "example:garden"}`))
			request.Host = test.host
			for name, value := range map[string]string{"Origin": test.origin, "Sec-Fetch-Site": test.site} {
				if value != "" {
					request.Header.Set(name, value)
				}
			}
			reply := httptest.NewRecorder()
			server.ServeHTTP(reply, request)
			if want := map[bool]int{true: 200, false: 403}[test.allowed]; reply.Code != want {
				t.Errorf("%s with %+v gave %d", path, test, reply.Code)
			}
		}
	}
}

func TestNoRequestNamesAPath(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	path := filepath.Join(folder, "private.cfg")
	if err := os.WriteFile(path, []byte("S -> 'hidden'"), 0o600); err != nil {
		t.Fatal(err)
	}
	c := start(t, Config{})
	for _, name := range []string{path, "private.cfg", "example:../private"} {
		for route, body := range map[string]object{
			"/api/generate":  {"model": name},
			"/page/save":     {"model": name},
			"/page/describe": {"grammar": name},
			"/page/learn":    {"text": "a", "method": "inside-outside", "settings": object{"grammar": name}},
		} {
			if status, reply := c.post(route, body); status < 400 || strings.Contains(string(reply), "hidden") {
				t.Errorf("%s of %v gave %d %s", route, body, status, reply)
			}
		}
	}
	for _, route := range []string{path, "/private.cfg", "/../private.cfg", "/%2e%2e/private.cfg"} {
		response := must(c.Client().Get(c.URL + route))
		if response.Body.Close(); response.StatusCode < 400 {
			t.Errorf("%s gave %d", route, response.StatusCode)
		}
	}
	c.post("/page/save", object{"model": c.learned(object{"text": "a b", "method": "ngram"}).Model.ID})
	if files := must(os.ReadDir(folder)); len(files) != 1 {
		t.Errorf("the folder now holds %v", files)
	}
}

type endlessSpaces struct{ read int }

func (s *endlessSpaces) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = ' '
	}
	s.read += len(buffer)
	return len(buffer), nil
}

func TestBodiesAreLimited(t *testing.T) {
	server := must(New(Config{}))
	post := func(path string, body io.Reader) int {
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, httptest.NewRequest("POST", "http://localhost"+path, body))
		return reply.Code
	}
	for path, limit := range map[string]int{"/api/parse": maxQueryBytes, "/page/learn": maxTextBytes} {
		var body endlessSpaces
		if status := post(path, &body); status != http.StatusRequestEntityTooLarge || body.read > limit+1 {
			t.Errorf("%s gave %d after %d bytes", path, status, body.read)
		}
	}
	const request = `{"model": "example:garden"}`
	for size, want := range map[int]int{maxQueryBytes: 200, maxQueryBytes + 1: 413} {
		if status := post("/api/generate", strings.NewReader(request+strings.Repeat(" ", size-len(request)))); status != want {
			t.Errorf("%d bytes gave %d", size, status)
		}
	}
}

func TestWaitingIsLimitedAndEndsWithTheClient(t *testing.T) {
	c := start(t, Config{})
	for range cap(c.workbench.turns) {
		c.workbench.turns <- struct{}{}
	}
	ctx, leave := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range maxQueries {
		clients.Go(func() {
			if response, err := c.open(ctx, "/api/generate", object{"grammar": sums}); err == nil {
				response.Body.Close()
				t.Error("a request was answered without a turn")
			}
		})
	}
	c.await("every seat is taken", func() bool { return len(c.workbench.seats) == maxQueries })
	if status, reply := c.post("/api/generate", object{"grammar": sums}); status != http.StatusTooManyRequests {
		t.Errorf("one more gave %d %s", status, reply)
	}
	leave()
	clients.Wait()
	c.await("every seat is free", func() bool { return len(c.workbench.seats) == 0 })
}

func TestABatchUsesIdleThreadsAndKeepsItsOrder(t *testing.T) {
	c := start(t, Config{Threads: 2})
	laterOneAnswered := make(chan struct{})
	c.workbench.routes.Handle("POST /lines", query(c.workbench, func(ctx context.Context, reply *reply, m *espalier.Model, request parseRequest) error {
		return c.workbench.answerEach(ctx, reply, m, request.input, func(sentence corpus.Sentence) (int, error) {
			switch sentence.Line {
			case 1:
				<-laterOneAnswered
			case 6:
				close(laterOneAnswered)
			case 8:
				return 0, errors.New("bad")
			}
			return sentence.Line, nil
		})
	}))
	_, reply := c.post("/lines", object{"grammar": sums, "text": strings.Repeat("n\n", 40)})
	if got := strings.ReplaceAll(string(reply), "\n", ""); got != `{"records":[1,2,3,4,5,6,7],"error":"bad"}` {
		t.Errorf("got %s", got)
	}
}

func TestABatchEndsWhenItsClientLeaves(t *testing.T) {
	c := start(t, Config{})
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	var answered atomic.Int32
	c.workbench.routes.Handle("POST /slow", query(c.workbench, func(ctx context.Context, reply *reply, m *espalier.Model, request parseRequest) error {
		return c.workbench.answerEach(ctx, reply, m, request.input, func(corpus.Sentence) (int32, error) {
			leave()
			<-ctx.Done()
			return answered.Add(1), nil
		})
	}))
	if response, err := c.open(ctx, "/slow", object{"grammar": sums, "text": "n\nn\nn"}); err == nil {
		response.Body.Close()
	}
	if c.await("the turn is over", func() bool { return len(c.workbench.turns) == 0 }); answered.Load() != 1 {
		t.Errorf("%d sentences were answered", answered.Load())
	}
}
