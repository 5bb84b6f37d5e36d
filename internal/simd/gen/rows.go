package main

import (
	"fmt"
	"strings"
)

// The kernels here work on float64s, through a list of simd.RowOp.

var (
	addDoubles         = operation{"VADDPD", "VFADD"}
	maximumDoubles     = operation{"VMAXPD", "VFMAX"}
	multiplyAddDoubles = operation{"VFMADD231PD", "VFMLA"}

	rowParameters = []string{"values *float64", "factors *float64", "ops *RowOp", "count int", "rowBytes int"}
)

// doOnDoubles is do for lanes of 64 bits.
func (a *assembler) doOnDoubles(op operation, dst, left, right vector) {
	doubles := *a
	doubles.vector = strings.Replace(a.vector, ".S4", ".D2", 1)
	doubles.do(op, dst, left, right)
}

// element points r at the element of a table that a field of the op names.
func (a *assembler) element(r, table, op register, field string) {
	offset := map[string]int{"Dst": 0, "Src": 4, "Factor": 8}[field]
	a.emit(a.pick("MOVL", "MOVWU"), fmt.Sprintf("%d(%s)", offset, op), r)
	if a.arm {
		a.emit("ADD", r+"<<3", table, r)
	} else {
		a.emit("LEAQ", fmt.Sprintf("(%s)(%s*8)", table, r), r)
	}
}

// eachOp runs body with the address of each op and a vector of its factor.
func (a *assembler) eachOp(body func(op register, factor vector)) {
	const opBytes = 12
	op, factors, at, factor := a.argument("ops"), a.argument("factors"), a.registerNumber(0), a.newVector()
	a.loop(a.argument("count"), 1, func() {
		a.element(at, factors, op, "Factor")
		a.emit(a.pick("VBROADCASTSD", "VLD1R"), "("+at+")", fmt.Sprintf(a.pick(a.vector, "[V%d.D2]"), int(factor)))
		body(op, factor)
		a.advance(op, immediate(opBytes))
	})
	a.finish()
}

// alongRows runs body on each vector of some rows.
func (a *assembler) alongRows(rowBytes register, rows []register, body func()) {
	left := a.registerNumber(0)
	a.set(left, rowBytes)
	a.loop(left, a.vectorBytes(), func() {
		body()
		for _, row := range rows {
			a.advance(row, immediate(a.vectorBytes()))
		}
	})
}

// rowKernel emits dst = combine(dst, src, factor), which leaves its result in dst.
func (a *assembler) rowKernel(name string, combine func(dst, src, factor vector)) string {
	name = a.function(name, false, rowParameters...)
	values, rowBytes, dst, src := a.argument("values"), a.argument("rowBytes"), a.newRegister(), a.newRegister()
	sum, term := a.newVector(), a.newVector()
	a.eachOp(func(op register, factor vector) {
		a.element(dst, values, op, "Dst")
		a.element(src, values, op, "Src")
		a.alongRows(rowBytes, []register{dst, src}, func() {
			a.load(sum, dst, 0)
			a.load(term, src, 0)
			combine(sum, term, factor)
			a.store(sum, dst, 0)
		})
	})
	return name
}

func (a *assembler) addRows() string {
	return a.rowKernel("addRows", func(dst, src, factor vector) { a.doOnDoubles(multiplyAddDoubles, dst, src, factor) })
}

func (a *assembler) maxRows() string {
	return a.rowKernel("maxRows", func(dst, src, factor vector) {
		a.doOnDoubles(addDoubles, src, src, factor)
		a.doOnDoubles(maximumDoubles, dst, dst, src)
	})
}

func (a *assembler) addRowAdjoints() string {
	name := a.function("addRowAdjoints", false, append(rowParameters, "adjoints *float64", "factorAdjoints *float64")...)
	values, rowBytes := a.argument("values"), a.argument("rowBytes")
	adjoints, factorAdjoints := a.argument("adjoints"), a.argument("factorAdjoints")
	src, dstAdjoint, srcAdjoint := a.newRegister(), a.newRegister(), a.newRegister()
	adjoint, other, dot := a.newVector(), a.newVector(), a.newVector()
	a.eachOp(func(op register, factor vector) {
		a.element(src, values, op, "Src")
		a.element(dstAdjoint, adjoints, op, "Dst")
		a.element(srcAdjoint, adjoints, op, "Src")
		a.zero(dot)
		a.alongRows(rowBytes, []register{src, dstAdjoint, srcAdjoint}, func() {
			a.load(adjoint, dstAdjoint, 0)
			a.load(other, src, 0)
			a.doOnDoubles(multiplyAddDoubles, dot, adjoint, other)
			a.load(other, srcAdjoint, 0)
			a.doOnDoubles(multiplyAddDoubles, other, adjoint, factor)
			a.store(other, srcAdjoint, 0)
		})
		a.element(src, factorAdjoints, op, "Factor")
		a.addLanesTo(src, dot, other)
	})
	return name
}

// addLanesTo adds the sum of v's lanes to the float64 at an address.
func (a *assembler) addLanesTo(address register, v, spare vector) {
	at := "(" + address + ")"
	if a.arm {
		a.doOnDoubles(operation{arm64: "VFADDP"}, v, v, v)
		a.emit("FMOVD", at, spare.as("F"))
		a.emit("FADDD", spare.as("F"), v.as("F"))
		a.emit("FMOVD", v.as("F"), at)
		return
	}
	fold := func(width string) { a.emit("VADDPD", spare.as(width), v.as(width), v.as(width)) }
	if a.target == avx512 {
		a.emit("VEXTRACTF64X4", "$1", v, spare.as("Y"))
		fold("Y")
	}
	a.emit("VEXTRACTF128", "$1", v.as("Y"), spare.as("X"))
	fold("X")
	a.emit("VPERMILPD", "$1", v.as("X"), spare.as("X"))
	fold("X")
	a.emit("VADDSD", at, v.as("X"), v.as("X"))
	a.emit("VMOVSD", v.as("X"), at)
}
