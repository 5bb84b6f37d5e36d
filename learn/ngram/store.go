package ngram

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/espalier-nlp/espalier/model"
)

type storedLevel struct {
	NGrams    int        `json:"ngrams"`
	Discounts [3]float64 `json:"discounts"`
}

var errDamaged = errors.New("the n-gram tables do not fit one another")

func folderOf(archive model.Archive, n int) model.Archive {
	return archive.Folder("order" + strconv.Itoa(n))
}

// Store saves the table. An archive's arrays are float32, which cannot hold
// every index, so it saves how many extensions each n-gram has.
func (t *Table) Store(into model.Archive) error {
	var sizes []storedLevel
	for n, ngrams := range t.levels[1:] {
		histories, folder := t.levels[n], folderOf(into, n+1)
		extensions := make([]float32, len(histories.backoffs))
		for i := range extensions {
			extensions[i] = float32(histories.first[i+1] - histories.first[i])
		}
		symbols := make([]float32, len(ngrams.symbols))
		for i, symbol := range ngrams.symbols {
			symbols[i] = float32(symbol)
		}
		folder.PutArray("extensions", extensions, len(extensions))
		folder.PutArray("backoffs", histories.backoffs, len(extensions))
		folder.PutArray("symbols", symbols, len(symbols))
		folder.PutArray("shares", ngrams.shares, len(symbols))
		sizes = append(sizes, storedLevel{len(symbols), ngrams.discounts})
	}
	return into.Put("orders", sizes)
}

// LoadTable reads what Store saved.
func LoadTable(from model.Archive) (*Table, error) {
	sizes, err := from.Get[[]storedLevel]("orders")
	if err != nil {
		return nil, err
	}
	if len(sizes) < 1 || len(sizes) > MaxOrder || sizes[0].NGrams < 1 {
		return nil, errDamaged
	}
	t, histories := &Table{levels: make([]level, len(sizes)+1)}, 1
	for n, size := range sizes {
		folder := folderOf(from, n+1)
		extensions, extensionsErr := folder.GetArray("extensions", histories)
		backoffs, backoffsErr := folder.GetArray("backoffs", histories)
		symbols, symbolsErr := folder.GetArray("symbols", size.NGrams)
		shares, sharesErr := folder.GetArray("shares", size.NGrams)
		if err := cmp.Or(extensionsErr, backoffsErr, symbolsErr, sharesErr); err != nil {
			return nil, err
		}
		if !within(extensions, sizes[0].NGrams) || !within(symbols, sizes[0].NGrams-1) || !within(backoffs, 1) || !within(shares, 1) {
			return nil, errDamaged
		}
		first, total := make([]int32, histories+1), 0
		for i, count := range extensions {
			total += int(count)
			first[i+1] = int32(total)
		}
		if total != size.NGrams || total > math.MaxInt32 {
			return nil, errDamaged
		}
		t.levels[n].first, t.levels[n].backoffs = first, backoffs
		t.levels[n+1] = level{symbols: make([]int32, len(symbols)), shares: shares, discounts: size.Discounts}
		for i, symbol := range symbols {
			t.levels[n+1].symbols[i] = int32(symbol)
		}
		histories = size.NGrams
	}
	return t, nil
}

func within(values []float32, limit int) bool {
	return !slices.ContainsFunc(values, func(value float32) bool { return !(0 <= value && value <= float32(limit)) })
}
