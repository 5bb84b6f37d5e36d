// Package bench measures espalier beside its peers. It has only benchmarks, and
// the command everything; docs/results.md says how to run them and what they gave.
package bench
