package web

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The limits, which docs/limits.md lists.
const (
	maxQueryBytes = 1 << 20
	maxTextBytes  = 16 << 20 // to learn from: several long novels
	maxQueries    = 256      // being answered, or waiting
	maxJobs       = 2        // of learning
	maxLearned    = 8        // models kept
	maxSentences  = 1000     // in one request, or one reply
	maxListed     = 100      // trees of a sentence, next words at a place, or fragments

	// maxTokens bounds the work that outlives a client, as a chart cannot be
	// interrupted. It costs an eighth of the longest chart that a model fills.
	maxTokens = 150

	// patience is how long a client may keep the server waiting.
	patience = 15 * time.Second
)

// admit turns away what another site's page could have sent: a request to its own
// name, rebound to this address, or one from its origin.
func (s *Server) admit(r *http.Request) error {
	if name := (&url.URL{Host: r.Host}).Hostname(); !s.goesBy(name, r) {
		return refuse(http.StatusForbidden, "this server does not go by the name %q; use localhost, or start it with --allow-host", name)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return refuse(http.StatusForbidden, "pages from %q may not use this server", origin)
		}
	}
	// A link from elsewhere may open the workbench, and do no more.
	if site := r.Header.Get("Sec-Fetch-Site"); r.URL.Path != "/" && !slices.Contains([]string{"", "none", "same-origin"}, site) {
		return refuse(http.StatusForbidden, "pages of other sites may not use this server")
	}
	return nil
}

// goesBy ignores the port, which a tunnel or a container may change.
func (s *Server) goesBy(name string, r *http.Request) bool {
	isName := func(own string) bool { return strings.EqualFold(own, name) }
	if isName("localhost") || slices.ContainsFunc(s.config.Hosts, isName) {
		return true
	}
	address, err := netip.ParseAddr(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (address.IsLoopback() || local != nil && local.IP.Equal(address.AsSlice()))
}

// decode reads a body to its end, after which the server notices a client leave.
func decode(r *http.Request, limit int64, into any) error {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the request is over the limit of %d MB; the command line takes any size", limit>>20)
	if r.ContentLength > limit {
		return tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return err
	} else if int64(len(body)) > limit {
		return tooLarge
	}
	err = json.Unmarshal(body, into, json.RejectUnknownMembers(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		if errors.Is(err, json.ErrUnknownName) {
			return fmt.Errorf("this request has no field %q", wrong.JSONPointer.LastToken())
		}
		return fmt.Errorf("%q has the wrong kind of value", string(wrong.JSONPointer[1:]))
	} else if err != nil {
		return fmt.Errorf("the body is not a JSON object: %w", err)
	}
	return nil
}

// within checks an optional number, of which 0 is the default.
func within(name string, value, most int) error {
	if value < 0 || value > most {
		return fmt.Errorf("%q takes a number from 1 to %d", name, most)
	}
	return nil
}
