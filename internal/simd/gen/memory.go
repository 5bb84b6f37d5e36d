package main

// The kernels here take one step of a long short-term memory, forth and back.

// This equals the constant of the same name in package simd.
const squashLimit = 3.6467

// gateRows returns the addresses of the input, forget and output gates and of the
// candidate, which lie one after the other.
func (a *assembler) gateRows() []register {
	rows := []register{a.argument("gates")}
	for i := range 3 {
		rows = append(rows, a.newRegister())
		a.set(rows[i+1], rows[i])
		a.advance(rows[i+1], a.scratchArgument("gateBytes"))
	}
	return rows
}

// squasher returns code for simd's squash, in place.
func (a *assembler) squasher() func(x vector) {
	low, high := a.constant(-squashLimit), a.constant(squashLimit)
	c945, c420, c105, c15 := a.constant(945), a.constant(420), a.constant(105), a.constant(15)
	square, polynomial := a.newVector(), a.newVector()
	return func(x vector) {
		a.do(maximum, x, low, x)
		a.do(minimum, x, high, x)
		a.do(multiply, square, x, x)
		a.do(add, polynomial, square, c105)
		a.do(multiply, polynomial, polynomial, square)
		a.do(add, polynomial, polynomial, c945)
		a.do(multiply, x, x, polynomial)
		a.move(polynomial, c420)
		a.do(multiplyAdd, polynomial, square, c15)
		a.do(multiply, polynomial, polynomial, square)
		a.do(add, polynomial, polynomial, c945)
		a.do(divide, x, x, polynomial)
	}
}

func (a *assembler) remember() string {
	name := a.function("remember", false, "gates *float32", "previous *float32", "cell *float32", "output *float32", "n int", "gateBytes int")
	rows, squash, half := a.gateRows(), a.squasher(), a.constant(0.5)
	gates, cell := a.newVectors(4), a.newVector()
	a.eachVector([]string{"previous", "cell", "output"}, func(at map[string]register) {
		for i, gate := range gates {
			a.load(gate, rows[i], 0)
			if i < 3 {
				a.do(multiply, gate, gate, half)
			}
			squash(gate)
			if i < 3 {
				a.do(multiply, gate, gate, half)
				a.do(add, gate, gate, half)
			}
			a.store(gate, rows[i], 0)
			a.advance(rows[i], immediate(a.vectorBytes()))
		}
		a.load(cell, at["previous"], 0)
		a.do(multiply, cell, cell, gates[1])
		a.do(multiplyAdd, cell, gates[0], gates[3])
		a.store(cell, at["cell"], 0)
		squash(cell)
		a.do(multiply, cell, cell, gates[2])
		a.store(cell, at["output"], 0)
	})
	a.finish()
	return name
}

func (a *assembler) rememberBack() string {
	name := a.function("rememberBack", false, "gates *float32", "previous *float32", "cell *float32", "output *float32", "carry *float32",
		"n int", "gateBytes int")
	rows, squash, one := a.gateRows(), a.squasher(), a.constant(1)
	squashed, output, carry, gate, other, slope := a.newVector(), a.newVector(), a.newVector(), a.newVector(), a.newVector(), a.newVector()
	// throughGate stores the adjoint of a gate's input, where gate × x has the given one.
	throughGate := func(row register, x, adjoint vector) {
		a.do(subtract, slope, one, gate)
		a.do(multiply, slope, slope, gate)
		a.do(multiply, slope, slope, x)
		a.do(multiply, slope, slope, adjoint)
		a.store(slope, row, 0)
	}
	// throughSquash sets slope to the derivative of gate × x by what was squashed to x.
	throughSquash := func(x vector) {
		a.do(multiply, slope, x, x)
		a.do(subtract, slope, one, slope)
		a.do(multiply, slope, slope, gate)
	}
	a.eachVector([]string{"previous", "cell", "output", "carry"}, func(at map[string]register) {
		a.load(squashed, at["cell"], 0)
		squash(squashed)
		a.load(output, at["output"], 0)
		a.load(carry, at["carry"], 0)
		a.load(gate, rows[2], 0)
		throughGate(rows[2], squashed, output)
		throughSquash(squashed)
		a.do(multiplyAdd, carry, slope, output)

		a.load(gate, rows[0], 0)
		a.load(other, rows[3], 0)
		throughGate(rows[0], other, carry)
		throughSquash(other)
		a.do(multiply, slope, slope, carry)
		a.store(slope, rows[3], 0)

		a.load(gate, rows[1], 0)
		a.load(other, at["previous"], 0)
		throughGate(rows[1], other, carry)
		a.do(multiply, carry, carry, gate)
		a.store(carry, at["carry"], 0)
		for _, row := range rows {
			a.advance(row, immediate(a.vectorBytes()))
		}
	})
	a.finish()
	return name
}

func (a *assembler) rectifiedDot() string {
	name := a.function("rectifiedDot", true, "x *float32", "y *float32", "weights *float32", "n int")
	total, zero, x, y := a.constant(0), a.constant(0), a.newVector(), a.newVector()
	a.eachVector([]string{"x", "y", "weights"}, func(at map[string]register) {
		a.load(x, at["x"], 0)
		a.load(y, at["y"], 0)
		a.do(add, x, x, y)
		a.do(maximum, x, zero, x)
		a.load(y, at["weights"], 0)
		a.do(multiplyAdd, total, x, y)
	})
	a.returnReduced(add, total)
	return name
}
