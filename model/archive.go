package model

import (
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strconv"
)

// Array is a block of numbers in row-major order.
type Array struct {
	Shape  []int
	Values []float32
}

// Archive is the contents of a model file, in memory: JSON documents and
// arrays, by name. Copies share their contents. It is not safe for concurrent
// use.
type Archive struct {
	// Documents and Arrays hold every entry under its full name, without a
	// file extension, whichever folder the Archive stands for.
	Documents map[string][]byte
	Arrays    map[string]Array

	folder string
	shared map[string]any
}

// NewArchive returns an empty archive.
func NewArchive() Archive {
	return Archive{Documents: map[string][]byte{}, Arrays: map[string]Array{}, shared: map[string]any{}}
}

// Folder returns a view in which names are relative to the named folder.
func (a Archive) Folder(name string) Archive {
	a.folder += name + "/"
	return a
}

// Member returns the folder of one member of an ensemble. Members count from 0,
// and their folders from 1.
func (a Archive) Member(index int) Archive { return a.Folder("member" + strconv.Itoa(index+1)) }

// Put stores value as a JSON document.
func (a Archive) Put(name string, value any) error {
	document, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return fmt.Errorf("storing %s%s.json: %w", a.folder, name, err)
	}
	a.Documents[a.folder+name] = document
	return nil
}

// Get decodes a JSON document.
func (a Archive) Get[T any](name string) (T, error) {
	var value T
	document, found := a.Documents[a.folder+name]
	if !found {
		return value, fmt.Errorf("%s%s.json is missing", a.folder, name)
	}
	if err := json.Unmarshal(document, &value); err != nil {
		return value, fmt.Errorf("%s%s.json: %w", a.folder, name, err)
	}
	return value, nil
}

// PutArray stores values, without copying them.
func (a Archive) PutArray(name string, values []float32, shape ...int) {
	a.Arrays[a.folder+name] = Array{Shape: shape, Values: values}
}

// GetArray returns an array, which must have the given shape.
func (a Archive) GetArray(name string, shape ...int) ([]float32, error) {
	array, found := a.Arrays[a.folder+name]
	if !found {
		return nil, fmt.Errorf("%s%s.npy is missing", a.folder, name)
	}
	if !slices.Equal(array.Shape, shape) {
		return nil, fmt.Errorf("%s%s.npy has shape %v, not %v", a.folder, name, array.Shape, shape)
	}
	return array.Values, nil
}

// PutShared stores a document that several members of an ensemble may have in
// common, such as their lexicon, once. It returns the name for GetShared.
func (a Archive) PutShared[T any](kind string, value *T) (string, error) {
	for name, stored := range a.shared {
		if stored == any(value) {
			return name, nil
		}
	}
	document, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return "", fmt.Errorf("storing the %s: %w", kind, err)
	}
	digest := sha256.Sum256(document)
	name := fmt.Sprintf("%s-%x", kind, digest[:6])
	a.Documents[name], a.shared[name] = document, value
	return name, nil
}

// GetShared decodes a shared document, once for all who ask.
func (a Archive) GetShared[T any](name string) (*T, error) {
	if value, found := a.shared[name].(*T); found {
		return value, nil
	}
	a.folder = ""
	value, err := a.Get[T](name)
	if err != nil {
		return nil, err
	}
	a.shared[name] = &value
	return &value, nil
}
