package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// MaxLineBytes is the longest line read. A long novel on one line is a
// twentieth of it.
const MaxLineBytes = 64 << 20

const readBytes = 64 << 10

// block is whole lines of clean text, each ending in \n, or else the fault that
// ends the text. The fault lies on the line after the last one sent.
type block struct {
	text  string
	fault *Error
}

// decode sends the text of input in blocks, as soon as their lines are whole,
// until send refuses one.
func decode(input io.Reader, send func(block) bool) {
	plain, err := decompress(input)
	if err != nil {
		send(block{fault: readFault(err)})
		return
	}
	defer plain.Close()
	text := transform.NewReader(plain, unicode.BOMOverride(transform.Nop))

	var partial []byte
	buffer := make([]byte, readBytes)
	afterReturn := false
	for {
		count, err := text.Read(buffer)
		fresh := buffer[:count]
		if afterReturn {
			fresh = bytes.TrimPrefix(fresh, []byte("\n"))
		}
		if count > 0 {
			afterReturn = buffer[count-1] == '\r'
		}
		fresh, _, binary := bytes.Cut(fresh, []byte{0})
		if whole := bytes.LastIndexAny(fresh, "\r\n") + 1; whole > 0 {
			if !sendLines(string(partial)+string(fresh[:whole]), send) {
				return
			}
			partial, fresh = partial[:0], fresh[whole:]
		}
		partial = append(partial, fresh...)

		switch {
		case binary:
			send(block{fault: &Error{Problem: "this is a binary file, or text in UTF-32 or unmarked UTF-16: it holds a NUL byte", Cure: "give plain text in UTF-8, which may be compressed with gzip or zstd", Err: ErrBinary}})
		case len(partial) > MaxLineBytes:
			send(block{fault: &Error{Problem: fmt.Sprintf("the line is longer than %d MiB", MaxLineBytes>>20), Cure: "break it into lines"}})
		case err == nil:
			continue
		case !errors.Is(err, io.EOF):
			send(block{fault: readFault(err)})
		case len(partial) > 0:
			sendLines(string(partial)+"\n", send)
		}
		return
	}
}

func decompress(input io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(input, readBytes)
	// Two bytes are enough, since neither pair can begin UTF-8 text, and asking
	// for more would wait on a short first line.
	magic, err := buffered.Peek(2)
	if err != nil {
		if errors.Is(err, io.EOF) {
			return io.NopCloser(bytes.NewReader(magic)), nil
		}
		return nil, err
	}
	switch string(magic) {
	case "\x1f\x8b":
		return gzip.NewReader(buffered)
	case "\x28\xb5":
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(buffered), nil
}

func readFault(err error) *Error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return &Error{Problem: "the compressed file is cut off", Cure: "copy or download it again", Err: err}
	}
	return systemError("", err)
}

// colourCode matches what grep and its kin leave in text meant for a terminal.
var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// sendLines sends whole lines up to the first that is not UTF-8, and reports
// whether to go on.
func sendLines(text string, send func(block) bool) bool {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	// Files that were joined have byte order marks in the middle.
	text = strings.ReplaceAll(text, "\ufeff", "")
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	if utf8.ValidString(text) {
		return send(block{text: norm.NFC.String(text)})
	}
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			send(block{fault: &Error{Problem: "the text is not valid UTF-8", Cure: "save it as UTF-8, or convert it with iconv"}})
			break
		}
		if !send(block{text: norm.NFC.String(line)}) {
			break
		}
	}
	return false
}
