//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
)

// perRequest is the most sentences that the server takes or gives at once.
const perRequest = 1000

// client asks one thing at a time of a server that it starts for the purpose.
type client struct {
	ctx     context.Context
	threads int
	server  *process
	address string
}

// askServer gives the cost of the server, from its start to its last reply.
func askServer(ctx context.Context, threads int, j job, c call) (cost, error) {
	serving, stop := context.WithCancel(ctx)
	asker := &client{ctx: serving, threads: threads}
	err := j.web(asker, c)
	stop()
	if asker.server == nil {
		return cost{}, err
	}
	used, ending := asker.server.wait()
	if asker.address == "" { // it ended by itself
		err = ending
	}
	return used, cmp.Or(ctx.Err(), err)
}

func (c *client) serve(model ...string) error {
	announcement, output, err := os.Pipe()
	if err != nil {
		return err
	}
	defer announcement.Close()
	server, err := startProcess(c.ctx, commandLine, c.threads, output, append([]string{"serve", "--port", "0", "--quiet"}, model...)...)
	if output.Close(); err != nil {
		return err
	}
	line, err := bufio.NewReader(announcement).ReadString('\n')
	c.server, c.address = server, strings.TrimSpace(line)
	return err
}

type fields = map[string]any

// post sends requests to a new server.
func (c *client) post(model []string, path string, requests ...fields) error {
	if err := c.serve(model...); err != nil {
		return err
	}
	for _, body := range requests {
		text, err := json.Marshal(body)
		if err != nil {
			return err
		}
		request, err := http.NewRequestWithContext(c.ctx, http.MethodPost, c.address+path, bytes.NewReader(text))
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		var end tail
		_, err = io.Copy(&end, response.Body)
		if response.Body.Close(); err != nil {
			return err
		}
		// A failure in mid-reply comes last, under status 200.
		if response.StatusCode != http.StatusOK || bytes.Contains(end, []byte(`"error":"`)) {
			return fmt.Errorf("%s: %s", response.Status, end)
		}
	}
	return nil
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 500
	*t = append(*t, data...)
	*t = slices.Delete(*t, 0, max(len(*t)-kept, 0))
	return len(data), nil
}

func (c *client) learn(job call) error {
	text, err := os.ReadFile(job.values[0])
	if err != nil {
		return err
	}
	return c.post(nil, "page/learn", fields{"text": string(text), "method": job.method, "settings": fields{"effort": job.effort}})
}

func (c *client) parse(job call) error { return c.postSentences("api/parse", job) }
func (c *client) score(job call) error { return c.postSentences("api/score", job) }

func (c *client) postSentences(path string, job call) error {
	text, err := os.ReadFile(job.values[1])
	if err != nil {
		return err
	}
	var requests []fields
	for lines := range slices.Chunk(slices.Collect(strings.Lines(string(text))), perRequest) {
		requests = append(requests, fields{"text": strings.Join(lines, ""), "from": "tokens"})
	}
	return c.post(job.values[:1], path, requests...)
}

func (c *client) generate(job call) error {
	left, err := strconv.Atoi(job.values[1])
	if err != nil {
		return err
	}
	var requests []fields
	for ; left > 0; left -= perRequest {
		requests = append(requests, fields{"n": min(left, perRequest), "seed": left})
	}
	return c.post(job.values[:1], "api/generate", requests...)
}

func (c *client) show(job call) error { return c.post(job.values, "page/describe", fields{}) }

func (c *client) export(job call) error {
	return c.post(job.values, "page/export", fields{"to": "nltk"})
}
