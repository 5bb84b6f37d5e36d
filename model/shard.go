package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of several parts into which work is split, to be done apart and
// merged. The zero Shard is the whole.
type Shard struct {
	Index int `json:"index"` // from 1
	Count int `json:"count"`
}

// MaxShards is Slurm's usual limit on the tasks of a job array.
const MaxShards = 1000

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	var s Shard
	// What is no number becomes 0, and fails the check.
	s.Index, _ = strconv.Atoi(index)
	s.Count, _ = strconv.Atoi(count)
	return s, s.Check()
}

// Check refuses what names no part.
func (s Shard) Check() error {
	if s.Index < 1 || s.Index > s.Count || s.Count > MaxShards {
		return fmt.Errorf("a shard is I/N, with I from 1 to N, and N at most %d", MaxShards)
	}
	return nil
}

// IsWhole reports whether the work is not split.
func (s Shard) IsWhole() bool { return s == Shard{} }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Block returns the shard's share of so many items: those from first up to end.
func (s Shard) Block(items int) (first, end int) {
	if s.IsWhole() {
		return 0, items
	}
	return items * (s.Index - 1) / s.Count, items * s.Index / s.Count
}
