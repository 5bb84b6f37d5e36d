package bench

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/espalier-nlp/espalier/internal/simd"
)

// product is the shape of C = A·B, or of C = Aᵀ·B.
type product struct {
	use                  string
	rows, columns, depth int
	transposed           bool
}

var trainingProducts = []product{
	{"inside", 4, 128, 64, false},
	{"inside", 13, 128, 64, false},
	{"inside", 32, 128, 64, false},
	{"outside", 13, 64, 128, false},
	{"words", 22, 128, 128, false},
	{"rules", 64, 128, 250, true},
	{"layer", 128, 64, 64, false},
	{"emissions", 1800, 128, 64, false},
	{"symbols", 1800, 64, 128, false},
	{"tags", 128, 64, 1800, true},
}

// openBLAS returns a function that measures OpenBLAS's GFLOP/s at a shape.
func openBLAS(b *testing.B) func(*testing.B, product) float64 {
	library, driver := setting(b, "OPENBLAS", "the path of libopenblas.so"), filepath.Join(b.TempDir(), "sgemm")
	build := exec.CommandContext(b.Context(), "cc", "-O2", "-o", driver, "testdata/sgemm.c", library, "-Wl,-rpath,"+filepath.Dir(library))
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return func(b *testing.B, p product) float64 {
		return figureFrom(b, exec.CommandContext(b.Context(), driver,
			strconv.Itoa(p.rows), strconv.Itoa(p.columns), strconv.Itoa(p.depth), strconv.FormatBool(p.transposed)))
	}
}

func BenchmarkProduct(b *testing.B) {
	const turns, turn = 20, 50 * time.Millisecond
	peer := openBLAS(b)
	for _, p := range trainingProducts {
		b.Run(fmt.Sprintf("%s/%s-%dx%dx%d", simd.Name(), p.use, p.rows, p.columns, p.depth), func(b *testing.B) {
			multiply, left := simd.Product, randomMatrix(p.rows, p.depth)
			if p.transposed {
				multiply, left = simd.TransposedProduct, randomMatrix(p.depth, p.rows)
			}
			result, right := simd.NewMatrix(p.rows, p.columns), randomMatrix(p.depth, p.columns)
			// A shared machine's speed drifts, so the two take turns and each keeps its best.
			var ours, theirs float64
			for b.Loop() {
				for range turns {
					start, calls := time.Now(), 0
					for ; time.Since(start) < turn; calls += 100 {
						for range 100 {
							multiply(result, left, right)
						}
					}
					ours = max(ours, 2*float64(p.rows*p.columns*p.depth*calls)/float64(time.Since(start).Nanoseconds()))
					theirs = max(theirs, peer(b, p))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours, "GFLOP/s")
			b.ReportMetric(ours/theirs, "×OpenBLAS")
		})
	}
}

func randomMatrix(rows, columns int) simd.Matrix {
	m := simd.NewMatrix(rows, columns)
	for i := range m.Values {
		m.Values[i] = rand.Float32()
	}
	return m
}
