package main

import "fmt"

// The kernels here work on tensors whose last dimension is a simd.Block.

const (
	blockFloats = 16
	blockBytes  = 4 * blockFloats
)

func (a *assembler) newBlock() []vector { return a.newVectors(blockFloats / a.lanes) }

func (a *assembler) zeroBlock(block []vector) {
	for _, v := range block {
		a.zero(v)
	}
}

func (a *assembler) blockArgument(name string) []vector {
	block, address := a.newBlock(), a.scratchArgument(name)
	for i, v := range block {
		a.load(v, address, i)
	}
	return block
}

// eachFactor returns a loop that spreads each number of an array in turn.
func (a *assembler) eachFactor(array, length string) func(body func(factor vector)) {
	at, left, factor := a.newRegister(), a.newRegister(), a.newVector()
	return func(body func(factor vector)) {
		a.set(at, a.arguments[array])
		a.set(left, a.arguments[length])
		a.loop(left, 1, func() {
			a.broadcast(factor, at)
			body(factor)
			a.advance(at, immediate(4))
		})
	}
}

// weighBlocks returns code that sets sum to the blocks that lie step apart from an
// address on, each times its number in y.
func (a *assembler) weighBlocks(sum []vector, address register, step any) func() {
	eachY, term := a.eachFactor("y", "yLength"), a.newVector()
	return func() {
		a.zeroBlock(sum)
		eachY(func(y vector) {
			for i, v := range sum {
				a.load(term, address, i)
				a.do(multiplyAdd, v, term, y)
			}
			a.advance(address, step)
		})
	}
}

func (a *assembler) contract() string {
	name := a.function("contract", true, "dst *Block", "tensor *Block", "x *float32", "y *float32", "xLength int", "yLength int")
	total, row := a.newBlock(), a.newBlock()
	weighRow := a.weighBlocks(row, a.argument("tensor"), immediate(blockBytes))
	a.zeroBlock(total)
	a.eachFactor("x", "xLength")(func(x vector) {
		weighRow()
		for i, v := range total {
			a.do(multiplyAdd, v, row[i], x)
		}
	})
	dst := a.argument("dst")
	for i, v := range total {
		a.store(v, dst, i)
	}
	for _, v := range total[1:] {
		a.do(add, total[0], total[0], v)
	}
	a.returnReduced(add, total[0])
	return name
}

func (a *assembler) project() string {
	name := a.function("project", false, "dst *float32", "tensor *Block", "y *float32", "weights *Block",
		"dstLength int", "yLength int", "dstStep int", "yStep int")
	row, weights, spare := a.newBlock(), a.blockArgument("weights"), a.newVector()
	dst, first, at, dstStep := a.argument("dst"), a.argument("tensor"), a.newRegister(), a.argument("dstStep")
	weighRow := a.weighBlocks(row, at, a.argument("yStep"))
	a.loop(a.argument("dstLength"), 1, func() {
		a.set(at, first)
		weighRow()
		a.do(multiply, row[0], row[0], weights[0])
		for i := 1; i < len(row); i++ {
			a.do(multiplyAdd, row[0], row[i], weights[i])
		}
		a.reduce(add, row[0], spare)
		a.addFirstLaneTo(dst, row[0], spare)
		a.advance(dst, immediate(4))
		a.advance(first, dstStep)
	})
	a.finish()
	return name
}

func (a *assembler) addOuter() string {
	name := a.function("addOuter", false, "tensor *Block", "x *float32", "y *float32", "z *Block", "xLength int", "yLength int")
	z, scaled, sum, at := a.blockArgument("z"), a.newBlock(), a.newVector(), a.argument("tensor")
	eachY := a.eachFactor("y", "yLength")
	a.eachFactor("x", "xLength")(func(x vector) {
		for i, v := range scaled {
			a.do(multiply, v, z[i], x)
		}
		eachY(func(y vector) {
			for i, v := range scaled {
				a.load(sum, at, i)
				a.do(multiplyAdd, sum, v, y)
				a.store(sum, at, i)
			}
			a.advance(at, immediate(blockBytes))
		})
	})
	a.finish()
	return name
}

// eachPair runs body with the address of each block of a sparse tensor, and with the
// byte offsets of the two lanes that its simd.Pair names.
func (a *assembler) eachPair(body func(block, xLane, yLane register)) {
	const pairBytes = 2
	block, pair, lanes := a.argument("blocks"), a.argument("pairs"), []register{a.newRegister(), a.newRegister()}
	a.loop(a.argument("count"), 1, func() {
		for i, lane := range lanes {
			a.emit(a.pick("MOVBLZX", "MOVBU"), fmt.Sprintf("%d(%s)", i, pair), lane)
			a.emit(a.pick("SHLL", "LSL"), "$2", lane)
		}
		body(block, lanes[0], lanes[1])
		a.advance(block, immediate(blockBytes))
		a.advance(pair, immediate(pairBytes))
	})
}

var sparseParameters = []string{"blocks *Block", "pairs *Pair", "count int", "x *Block", "y *Block"}

func (a *assembler) contractSparse() string {
	name := a.function("contractSparse", false, append(sparseParameters, "dst *Block", "base float32")...)
	x, y, dst := a.argument("x"), a.argument("y"), a.argument("dst")
	total, base, factor, term := a.newBlock(), a.scalarArgument("base"), a.newVector(), a.newVector()
	for _, v := range total {
		a.move(v, base)
	}
	a.eachPair(func(block, xLane, yLane register) {
		a.broadcastAt(factor, x, xLane)
		a.broadcastAt(term, y, yLane)
		a.do(multiply, factor, factor, term)
		for i, v := range total {
			a.load(term, block, i)
			a.do(multiplyAdd, v, term, factor)
		}
	})
	for i, v := range total {
		a.store(v, dst, i)
	}
	a.finish()
	return name
}

func (a *assembler) projectSparse() string {
	name := a.function("projectSparse", false, append(sparseParameters, "z *Block", "xSum *Block", "ySum *Block")...)
	z, dot, term, spare := a.blockArgument("z"), a.newVector(), a.newVector(), a.newVector()
	x, y, xSum, ySum, at := a.argument("x"), a.argument("y"), a.argument("xSum"), a.argument("ySum"), a.newRegister()
	pass := func(sum, lane, other, otherLane register) {
		a.broadcastAt(term, other, otherLane)
		a.do(multiply, term, term, dot)
		a.set(at, sum)
		a.advance(at, lane)
		a.addFirstLaneTo(at, term, spare)
	}
	a.eachPair(func(block, xLane, yLane register) {
		a.zero(dot)
		for i, v := range z {
			a.load(term, block, i)
			a.do(multiplyAdd, dot, term, v)
		}
		a.reduce(add, dot, spare)
		pass(xSum, xLane, y, yLane)
		pass(ySum, yLane, x, xLane)
	})
	a.finish()
	return name
}
