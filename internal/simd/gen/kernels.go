package main

import (
	"fmt"
	"math"
)

// These equal the constants of the same names in package simd.
const (
	tileRows       = 6
	productColumns = 64
	weightBits     = 48
)

// tile multiplies a stack of tiles of A, each of so many rows, by one panel of
// B. A tile of C stays in registers while the depth goes by.
func (a *assembler) tile(rows, vectors int) string {
	name := a.function(fmt.Sprintf("tile%dx%d", rows, vectors*a.lanes), false,
		"c *float32", "a *float32", "b *float32", "cRow int", "aRow int", "aColumn int", "bRow int",
		"depth int", "tiles int", "accumulate int")
	c, aColumn, bRow, tiles := a.argument("c"), a.argument("aColumn"), a.argument("bRow"), a.argument("tiles")
	b, offset, depth := a.newRegister(), a.newRegister(), a.newRegister()
	aRows := []register{a.argument("a")}
	for range rows - 1 {
		aRows = append(aRows, a.newRegister())
	}
	panel, factors := a.newVectors(vectors), a.newVectors(2)
	sums := make([][]vector, rows)
	for row := range sums {
		sums[row] = a.newVectors(vectors)
	}

	a.loop(tiles, 1, func() {
		aRow := a.scratchArgument("aRow")
		for row := range rows {
			if row > 0 {
				a.set(aRows[row], aRows[row-1])
				a.advance(aRows[row], aRow)
			}
			for _, sum := range sums[row] {
				a.zero(sum)
			}
		}
		a.set(b, a.arguments["b"])
		a.set(depth, a.arguments["depth"])
		a.set(offset, immediate(0))
		a.loop(depth, 1, func() {
			for i, v := range panel {
				a.load(v, b, i)
			}
			for row := range rows {
				a.broadcastAt(factors[row%2], aRows[row], offset)
				for i, v := range panel {
					a.do(multiplyAdd, sums[row][i], v, factors[row%2])
				}
			}
			a.advance(b, bRow)
			a.advance(offset, aColumn)
		})

		cRow := offset
		a.set(cRow, a.arguments["cRow"])
		a.unlessZero(a.scratchArgument("accumulate"), func() {
			old := b
			a.set(old, c)
			for row := range rows {
				for i, sum := range sums[row] {
					a.load(panel[i], old, i)
					a.do(add, sum, sum, panel[i])
				}
				a.advance(old, cRow)
			}
		})
		for row := range rows {
			for i, sum := range sums[row] {
				a.store(sum, c, i)
			}
			a.advance(c, cRow)
		}
		if rows > 1 {
			a.set(aRows[0], aRows[rows-1])
		}
		a.advance(aRows[0], a.scratchArgument("aRow"))
	})
	a.finish()
	return name
}

func (a *assembler) newVectors(count int) []vector {
	vectors := make([]vector, count)
	for i := range vectors {
		vectors[i] = a.newVector()
	}
	return vectors
}

// pair is where the rows of one term of a sum of products lie.
type pair struct{ x, y, xExponent, yExponent register }

func (a *assembler) sumProducts(name string, vectors int) string {
	name = a.function(name, false, "dst *float32", "x *float32", "y *float32", "xExponent *int32", "yExponent *int32",
		"xStep int", "yStep int", "xExponentStep int", "yExponentStep int", "count int", "bias int32")
	at := pair{a.argument("x"), a.argument("y"), a.argument("xExponent"), a.argument("yExponent")}
	steps := pair{a.argument("xStep"), a.argument("yStep"), a.argument("xExponentStep"), a.argument("yExponentStep")}
	a.sumPairs(vectors, at, func(addTerm func()) {
		addTerm()
		a.advance(at.x, steps.x)
		a.advance(at.y, steps.y)
		a.advance(at.xExponent, steps.xExponent)
		a.advance(at.yExponent, steps.yExponent)
	})
	return name
}

// sumListed is sumProducts over a list of simd.Term, whose first field is the
// exponent of x.
func (a *assembler) sumListed(name string, vectors int) string {
	const rowField, indexField, termBytes = 4, 8, 12
	name = a.function(name, false, "dst *float32", "x *float32", "y *float32", "terms *Term", "yExponent *int32",
		"xStep int", "yStep int", "yExponentStep int", "count int", "bias int32")
	first := pair{x: a.argument("x"), y: a.argument("y"), yExponent: a.argument("yExponent")}
	steps := pair{x: a.argument("xStep"), y: a.argument("yStep"), yExponent: a.argument("yExponentStep")}
	term := a.argument("terms")
	at := pair{a.newRegister(), a.newRegister(), term, a.newRegister()}
	a.sumPairs(vectors, at, func(addTerm func()) {
		a.locate(at.x, first.x, steps.x, term, rowField)
		a.locate(at.y, first.y, steps.y, term, indexField)
		a.locate(at.yExponent, first.yExponent, steps.yExponent, term, indexField)
		addTerm()
		a.advance(term, immediate(termBytes))
	})
	return name
}

// sumPairs finishes a kernel that adds up so many terms. Each turn of the loop
// moves at to a term and adds it.
func (a *assembler) sumPairs(vectors int, at pair, turn func(addTerm func())) {
	// The weight is built in the exponent field, where 0 means zero, too small
	// by a constant factor: that puts the cut-off at 2^-weightBits.
	bias, factor := a.scalarArgument("bias"), a.constant(float32(math.Ldexp(1, 127-weightBits)))
	zero, weight, x, y := a.newVector(), a.newVector(), a.newVector(), a.newVector()
	a.zero(zero)
	sums := a.newVectors(vectors)
	for _, sum := range sums {
		a.zero(sum)
	}
	a.loop(a.argument("count"), 1, func() {
		turn(func() {
			a.broadcast(x, at.xExponent)
			a.broadcast(y, at.yExponent)
			a.do(addInts, weight, x, y)
			a.do(addInts, weight, weight, bias)
			a.do(maximumInts, weight, weight, zero)
			a.toExponent(weight)
			a.do(multiply, weight, weight, factor)
			for i, sum := range sums {
				a.load(x, at.x, i)
				a.load(y, at.y, i)
				a.do(multiply, x, x, weight)
				a.do(multiplyAdd, sum, x, y)
			}
		})
	})
	dst := a.argument("dst")
	for i, sum := range sums {
		a.store(sum, dst, i)
	}
	a.finish()
}

// eachVector runs body over the named arrays, of length n, a vector at a time.
func (a *assembler) eachVector(arrays []string, body func(at map[string]register)) {
	at := map[string]register{}
	for _, array := range arrays {
		at[array] = a.argument(array)
	}
	a.loop(a.argument("n"), a.lanes, func() {
		body(at)
		for _, array := range arrays {
			a.advance(at[array], immediate(a.vectorBytes()))
		}
	})
}

var mappingParameters = []string{"dst *float32", "x *float32", "y *float32", "n int", "scalar float32"}

// mapping emits dst = f(x, y, scalar). Prepare sets up constants and returns
// the code for f, which leaves its result in x.
func (a *assembler) mapping(name string, inputs int, prepare func(x, y, scalar vector) func()) string {
	name = a.function(name, false, mappingParameters...)
	x, y := a.newVector(), a.newVector()
	f := prepare(x, y, a.scalarArgument("scalar"))
	a.eachVector([]string{"dst", "x", "y"}[:1+inputs], func(at map[string]register) {
		a.load(x, at["x"], 0)
		if inputs == 2 {
			a.load(y, at["y"], 0)
		}
		f()
		a.store(x, at["dst"], 0)
	})
	a.finish()
	return name
}

func (a *assembler) scale() string {
	return a.mapping("scale", 1, func(x, _, factor vector) func() {
		return func() { a.do(multiply, x, x, factor) }
	})
}

func (a *assembler) addScaled() string {
	return a.mapping("addScaled", 2, func(x, y, factor vector) func() {
		return func() { a.do(multiplyAdd, x, y, factor) }
	})
}

func (a *assembler) multiply() string {
	return a.mapping("multiply", 2, func(x, y, factor vector) func() {
		return func() {
			a.do(multiply, x, x, y)
			a.do(multiply, x, x, factor)
		}
	})
}

func (a *assembler) addMultiplied() string {
	name := a.function("addMultiplied", false, mappingParameters...)
	factor, sum, x, y := a.scalarArgument("scalar"), a.newVector(), a.newVector(), a.newVector()
	a.eachVector([]string{"dst", "x", "y"}, func(at map[string]register) {
		a.load(sum, at["dst"], 0)
		a.load(x, at["x"], 0)
		a.load(y, at["y"], 0)
		a.do(multiply, x, x, y)
		a.do(multiplyAdd, sum, x, factor)
		a.store(sum, at["dst"], 0)
	})
	a.finish()
	return name
}

func (a *assembler) rectify() string {
	return a.mapping("rectify", 1, func(x, _, floor vector) func() {
		return func() { a.do(maximum, x, floor, x) }
	})
}

// gate needs no comparison: any normal y > 0, times 2^126, is at least 1.
func (a *assembler) gate() string {
	return a.mapping("gate", 2, func(x, y, _ vector) func() {
		huge, one := a.constant(0x1p126), a.constant(1)
		return func() {
			a.do(multiply, y, y, huge)
			a.do(minimum, y, one, y)
			a.do(multiply, x, x, y)
		}
	})
}

// exp splits x into n ln 2 + r, and multiplies 2^n by a polynomial in r.
func (a *assembler) exp() string {
	return a.mapping("exp", 1, func(x, power, shift vector) func() {
		low, high := a.constant(-88), a.constant(88)
		log2E, minusLn2 := a.constant(math.Log2E), a.constant(-math.Ln2)
		// Adding this rounds to an integer and leaves n+127 in the low bits.
		rounder := a.constant(0x1.8p23 + 127)
		one := a.constant(1)
		taylor := []vector{
			a.constant(1.0 / 720), a.constant(1.0 / 120), a.constant(1.0 / 24), a.constant(1.0 / 6),
			a.constant(0.5), one, one,
		}
		temporary := a.newVectors(2)
		return func() {
			a.do(add, x, x, shift)
			a.do(maximum, x, low, x)
			a.do(minimum, x, high, x)
			a.move(power, rounder)
			a.do(multiplyAdd, power, x, log2E)
			a.do(subtract, temporary[0], power, rounder)
			a.do(multiplyAdd, x, temporary[0], minusLn2)
			polynomial := taylor[0]
			for i, coefficient := range taylor[1:] {
				a.move(temporary[i%2], coefficient)
				a.do(multiplyAdd, temporary[i%2], polynomial, x)
				polynomial = temporary[i%2]
			}
			a.toExponent(power)
			a.do(multiply, x, polynomial, power)
		}
	})
}

// reduction folds step over the inputs from start, and then across the lanes.
func (a *assembler) reduction(name string, inputs int, start float32, step, across operation) string {
	name = a.function(name, true, "x *float32", "y *float32", "n int")
	total, x, y := a.constant(start), a.newVector(), a.newVector()
	a.eachVector([]string{"x", "y"}[:inputs], func(at map[string]register) {
		a.load(x, at["x"], 0)
		if inputs == 2 {
			a.load(y, at["y"], 0)
			a.do(step, total, x, y)
		} else {
			a.do(step, total, total, x)
		}
	})
	a.returnReduced(across, total)
	return name
}

func (a *assembler) dot() string { return a.reduction("dot", 2, 0, multiplyAdd, add) }
func (a *assembler) sum() string { return a.reduction("sum", 1, 0, add, add) }

func (a *assembler) largest() string {
	return a.reduction("largest", 1, float32(math.Inf(-1)), maximum, maximum)
}

func (a *assembler) adam() string {
	name := a.function("adam", false, "weights *float32", "gradient *float32", "mean *float32", "square *float32", "n int",
		"gain float32", "floor float32", "meanDecay float32", "squareDecay float32", "rate float32", "epsilon float32", "keep float32")
	scalar := a.scalarArgument
	gain, floor, meanDecay, squareDecay := scalar("gain"), scalar("floor"), scalar("meanDecay"), scalar("squareDecay")
	rate, epsilon, keep := scalar("rate"), scalar("epsilon"), scalar("keep")
	mean, square, old := a.newVector(), a.newVector(), a.newVector()
	a.eachVector([]string{"weights", "gradient", "mean", "square"}, func(at map[string]register) {
		a.load(old, at["gradient"], 0)
		a.move(mean, floor)
		a.do(multiplyAdd, mean, old, gain)
		a.do(multiply, square, mean, mean)
		a.load(old, at["mean"], 0)
		a.do(multiplyAdd, mean, old, meanDecay)
		a.store(mean, at["mean"], 0)
		a.load(old, at["square"], 0)
		a.do(multiplyAdd, square, old, squareDecay)
		a.store(square, at["square"], 0)
		a.squareRoot(square, square)
		a.do(add, square, square, epsilon)
		a.do(multiply, mean, mean, rate)
		a.do(divide, mean, mean, square)
		a.load(old, at["weights"], 0)
		a.do(multiplyAdd, mean, old, keep)
		a.store(mean, at["weights"], 0)
	})
	a.finish()
	return name
}
