//go:build unix

package bench

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/record"
	"github.com/espalier-nlp/espalier/internal/web"
)

// apiCall is a request to parse one sentence, and the reply that the library gives.
type apiCall struct{ request, reply []byte }

// servedModel has a model of the wsj sample answer on loopback, and makes a call
// of each held-out sentence that has 25 words or more, cut to 25.
func servedModel(b *testing.B, method string) (server *httptest.Server, calls []apiCall) {
	const words = 25
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	learn, options := espalier.Train, espalier.Options{Method: method, Seed: 1}
	if method == "neural" {
		learn, options.Steps = espalier.Induce, 20 // its charts are dense, and cost the same however well it has learned
	}
	training := sentencesOf(b, "wsj/train.mrg")
	m, err := learn(b.Context(), func(yield func(corpus.Sentence, error) bool) {
		for i := 0; i < len(training) && yield(training[i], nil); i++ {
		}
	}, options, espalier.Run{})
	check(err)
	for _, held := range sentencesOf(b, "wsj/dev.mrg") {
		if len(held.Tokens) >= words {
			sentence := corpus.Sentence{Line: 1, Tokens: held.Tokens[:words]}
			parses, err := m.Parses(sentence, 1)
			check(err)
			request, err := json.Marshal(map[string]any{"tokens": sentence.Tokens})
			check(err)
			reply, err := json.Marshal(map[string]any{"records": []record.Parse{record.NewParse(m, sentence, parses)}})
			check(err)
			calls = append(calls, apiCall{request, append(reply, '\n')})
		}
	}
	workbench, err := web.New(web.Config{Model: m, ModelName: method})
	check(err)
	server = httptest.NewServer(workbench)
	server.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = manyClients
	b.Cleanup(server.Close)
	return server, calls
}

func (c apiCall) make(server *httptest.Server) error {
	response, err := server.Client().Post(server.URL+"/api/parse", "application/json", bytes.NewReader(c.request))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); err != nil || !bytes.Equal(got, c.reply) {
		return errors.Join(err, fmt.Errorf("%s gave %s, want %s", c.request, got, c.reply))
	}
	return nil
}

const manyClients = 100

// BenchmarkAPI checks every reply. Clients and server share the process, so the
// heap is that of both, and of the model.
func BenchmarkAPI(b *testing.B) {
	for _, method := range []string{"neural", "pcfg"} {
		b.Run(method, func(b *testing.B) {
			server, calls := servedModel(b, method)
			b.Run("one-client", func(b *testing.B) { measureLatency(b, server, calls) })
			b.Run("100-clients", func(b *testing.B) { measureCrowd(b, server, calls) })
		})
	}
}

func measureLatency(b *testing.B, server *httptest.Server, calls []apiCall) {
	var times []float64
	used := processorTime(b, func() {
		for _, call := range calls {
			started := time.Now()
			if err := call.make(server); err != nil {
				b.Fatal(err)
			}
			times = append(times, 1000*time.Since(started).Seconds())
		}
	})
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*used.Seconds()/float64(len(calls)), "cpu-ms/parse")
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)*99/100], "p99-ms")
}

func measureCrowd(b *testing.B, server *httptest.Server, calls []apiCall) {
	const callsEach = 10
	peaks := make([]uint64, manyClients)
	runtime.GC()
	for b.Loop() {
		var clients sync.WaitGroup
		for client := range manyClients {
			clients.Go(func() {
				heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
				for i := range callsEach {
					if err := calls[(client*callsEach+i)%len(calls)].make(server); err != nil {
						b.Error(err)
					}
					metrics.Read(heap)
					peaks[client] = max(peaks[client], heap[0].Value.Uint64())
				}
			})
		}
		clients.Wait()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*manyClients*callsEach)/b.Elapsed().Seconds(), "parses/s")
	b.ReportMetric(float64(slices.Max(peaks))/1e6, "peak-heap-MB")
}

func BenchmarkDrawAThousandTrees(b *testing.B) {
	var pictures []draw.Picture
	for _, sentence := range sentencesOf(b, "wsj/train.mrg")[:1000] {
		pictures = append(pictures, draw.Tree{Root: sentence.Tree})
	}
	for format, width := range map[draw.Format]int{draw.AsText: 100, draw.AsSVG: 0, draw.AsLaTeX: 0} {
		b.Run(string(format), func(b *testing.B) {
			processorTime(b, func() {
				if err := draw.Write(io.Discard, format, width, pictures...); err != nil {
					b.Fatal(err)
				}
			})
		})
	}
}
