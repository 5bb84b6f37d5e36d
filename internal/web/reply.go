package web

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/espalier-nlp/espalier/corpus"
)

// handler answers a request, or says what is wrong with it.
type handler func(*reply, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply := newReply(w)
	if err := h(reply, r); err != nil && reply.begun {
		panic(http.ErrAbortHandler) // so that half a reply cannot pass for a whole one
	} else if err != nil {
		reply.fail(err)
	}
}

// refusal is an error with a status other than 400.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

// failure is an error as JSON.
type failure struct {
	Error string `json:"error"`
	Line  int    `json:"line,omitzero"` // in the text or the grammar
}

func failureOf(err error) failure {
	if fault, ok := errors.AsType[*corpus.Error](err); ok {
		return failure{err.Error(), fault.Line}
	}
	return failure{Error: err.Error()}
}

// reply is a response, which gives up on a client that does not read it.
type reply struct {
	w     http.ResponseWriter
	begun bool
}

func newReply(w http.ResponseWriter) *reply {
	w.Header().Set("Content-Type", "application/json")
	return &reply{w: w}
}

func (r *reply) Write(data []byte) (int, error) {
	r.begun = true
	defer r.hurry()()
	return r.w.Write(data)
}

func (r *reply) flush() error {
	defer r.hurry()()
	return http.NewResponseController(r.w).Flush()
}

// hurry sets a deadline until relax is called, so that only the client's delays count.
func (r *reply) hurry() (relax func()) {
	set := func(deadline time.Time) { _ = http.NewResponseController(r.w).SetWriteDeadline(deadline) } // a recorder has none
	set(time.Now().Add(patience))
	return func() { set(time.Time{}) }
}

// send writes a value and a line break.
func (r *reply) send(value any) error {
	line, err := json.Marshal(value)
	if err == nil {
		_, err = r.Write(append(line, '\n'))
	}
	return err
}

func (r *reply) fail(err error) {
	status := http.StatusBadRequest
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	}
	r.w.WriteHeader(status)
	_ = r.send(failureOf(err)) // nobody is left to tell
}

// sendRecords writes {"records": […]} a record at a time, so that a long reply is
// never held whole. An error after the first record follows the list.
func sendRecords[Record any](r *reply, records iter.Seq2[Record, error]) error {
	opening, closing := `{"records":[`, []byte("]}\n")
	for record, err := range records {
		var text []byte
		if err == nil {
			text, err = json.Marshal(record)
		}
		if err != nil && !r.begun {
			return err
		} else if err != nil {
			text, _ = json.Marshal(err.Error())
			closing = fmt.Appendf(nil, "],\"error\":%s}\n", text)
			break
		}
		if _, err := fmt.Fprintf(r, "%s%s", opening, text); err != nil {
			return err
		}
		opening = ",\n"
	}
	if !r.begun {
		closing = append([]byte(opening), closing...)
	}
	_, err := r.Write(closing)
	return err
}
