package grammar

// nameTable finds symbols by name. Reading a large grammar is mostly waiting for
// memory, so a short name is kept in the table itself and not behind a pointer.
type nameTable struct {
	short map[shortName]int32
	long  map[string]int32
}

// shortName is a name's length, and then its bytes.
type shortName [16]byte

func shorten(name string) (key shortName, fits bool) {
	key[0] = byte(len(name))
	return key, copy(key[1:], name) == len(name)
}

func (t *nameTable) find(name string) (symbol int32, found bool) {
	if key, fits := shorten(name); fits {
		symbol, found = t.short[key]
	} else {
		symbol, found = t.long[name]
	}
	return symbol, found
}

func (t *nameTable) add(name string, symbol int32) {
	if t.short == nil {
		t.short, t.long = map[shortName]int32{}, map[string]int32{}
	}
	if key, fits := shorten(name); fits {
		t.short[key] = symbol
	} else {
		t.long[name] = symbol
	}
}
