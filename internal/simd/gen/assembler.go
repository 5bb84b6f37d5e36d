package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A target is an instruction set.
type target struct {
	name        string
	arm         bool
	lanes       int    // float32s in a vector
	vector      string // format of a vector register's name
	tileVectors int    // the widest matrix tile that fits the registers
}

var (
	avx2   = target{name: "AVX2", lanes: 8, vector: "Y%d", tileVectors: 2}
	avx512 = target{name: "AVX512", lanes: 16, vector: "Z%d", tileVectors: 4}
	neon   = target{name: "NEON", arm: true, lanes: 4, vector: "V%d.S4", tileVectors: 4}

	// The first of each list is the assembler's own scratch register.
	amd64Registers = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14 R15")
	arm64Registers = strings.Fields("R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13")
)

type (
	register string // holds an address or a count
	vector   int    // the number of a vector register
)

// An operation takes two vectors and gives a third, lane by lane.
type operation struct{ amd64, arm64 string }

var (
	add         = operation{"VADDPS", "VFADD"}
	subtract    = operation{"VSUBPS", "VFSUB"}
	multiply    = operation{"VMULPS", "VFMUL"}
	divide      = operation{"VDIVPS", "VFDIV"}
	maximum     = operation{"VMAXPS", "VFMAX"} // a NaN on the right survives
	minimum     = operation{"VMINPS", "VFMIN"} // likewise
	multiplyAdd = operation{"VFMADD231PS", "VFMLA"}
	addInts     = operation{"VPADDD", "VADD"}
	maximumInts = operation{"VPMAXSD", "VSMAX"}
)

// An assembler spells the few instructions that kernels use for one target.
type assembler struct {
	target
	code, declarations *strings.Builder

	// Of the function being written:
	arguments          map[string]string
	registers, vectors int
	labels             int
}

func (a *assembler) pick(amd64, arm64 string) string {
	if a.arm {
		return arm64
	}
	return amd64
}

func (a *assembler) emit(mnemonic string, operands ...any) {
	spelt := make([]string, len(operands))
	for i, operand := range operands {
		if v, isVector := operand.(vector); isVector {
			spelt[i] = fmt.Sprintf(a.vector, int(v))
		} else {
			spelt[i] = fmt.Sprint(operand)
		}
	}
	fmt.Fprintf(a.code, "\t%s\n", strings.TrimSpace(mnemonic+" "+strings.Join(spelt, ", ")))
}

// function begins a function and returns its name. Parameters are "name type".
func (a *assembler) function(name string, returnsFloat bool, parameters ...string) string {
	name += a.name
	a.arguments, a.registers, a.vectors, a.labels = map[string]string{}, 1, 0, 0
	offset := 0
	place := func(name string, size, alignment int) {
		offset = (offset + alignment - 1) / alignment * alignment
		a.arguments[name] = fmt.Sprintf("%s+%d(FP)", name, offset)
		offset += size
	}
	for _, parameter := range parameters {
		name, kind, _ := strings.Cut(parameter, " ")
		if kind == "float32" || kind == "int32" {
			place(name, 4, 4)
		} else {
			place(name, 8, 8)
		}
	}
	result := ""
	if returnsFloat {
		place("ret", 4, 8)
		result = " float32"
	}
	fmt.Fprintf(a.declarations, "\n//go:noescape\nfunc %s(%s)%s\n", name, strings.Join(parameters, ", "), result)
	fmt.Fprintf(a.code, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, offset)
	return name
}

func (a *assembler) finish() {
	if !a.arm {
		a.emit("VZEROUPPER")
	}
	a.emit("RET")
}

func (a *assembler) registerNumber(i int) register {
	return register(a.pick(amd64Registers[i], arm64Registers[i]))
}

func (a *assembler) newRegister() register {
	a.registers++
	return a.registerNumber(a.registers - 1)
}

func (a *assembler) newVector() vector {
	a.vectors++
	return vector(a.vectors - 1)
}

// argument loads an address or a count into a new register.
func (a *assembler) argument(name string) register {
	r := a.newRegister()
	a.set(r, a.arguments[name])
	return r
}

// scratchArgument is like argument, but the value lasts only until the next
// call of the assembler that is not given it.
func (a *assembler) scratchArgument(name string) register {
	a.set(a.registerNumber(0), a.arguments[name])
	return a.registerNumber(0)
}

func immediate(value int) string { return "$" + strconv.Itoa(value) }

func (a *assembler) set(r register, value any)     { a.emit(a.pick("MOVQ", "MOVD"), value, r) }
func (a *assembler) advance(r register, bytes any) { a.emit(a.pick("ADDQ", "ADD"), bytes, r) }

// locate sets r to first + step × the 32-bit field at an offset in a record.
func (a *assembler) locate(r, first, step, record register, offset int) {
	a.emit(a.pick("MOVL", "MOVWU"), fmt.Sprintf("%d(%s)", offset, record), r)
	a.emit(a.pick("IMULQ", "MUL"), step, r)
	a.advance(r, first)
}

func (a *assembler) newLabel() string {
	a.labels++
	return fmt.Sprintf("label%d", a.labels)
}

func (a *assembler) mark(label string) { fmt.Fprintf(a.code, "%s:\n", label) }

// loop runs body and takes step from count until none is left: at least once.
func (a *assembler) loop(count register, step int, body func()) {
	top := a.newLabel()
	a.mark(top)
	body()
	a.emit(a.pick("SUBQ", "SUBS"), immediate(step), count)
	a.emit(a.pick("JGT", "BGT"), top)
}

// unlessZero runs body if r is not zero.
func (a *assembler) unlessZero(r register, body func()) {
	end := a.newLabel()
	if a.arm {
		a.emit("CBZ", r, end)
	} else {
		a.emit("TESTQ", r, r)
		a.emit("JEQ", end)
	}
	body()
	a.mark(end)
}

func (a *assembler) vectorBytes() int { return 4 * a.lanes }

// load reads the index-th vector from an address.
func (a *assembler) load(v vector, address register, index int) {
	a.emit(a.pick("VMOVUPS", "FMOVQ"), fmt.Sprintf("%d(%s)", index*a.vectorBytes(), address), a.whole(v))
}

func (a *assembler) store(v vector, address register, index int) {
	a.emit(a.pick("VMOVUPS", "FMOVQ"), a.whole(v), fmt.Sprintf("%d(%s)", index*a.vectorBytes(), address))
}

// whole names a vector register as loads and stores want it.
func (a *assembler) whole(v vector) string { return fmt.Sprintf(a.pick(a.vector, "F%d"), int(v)) }

// broadcast fills v with the 32 bits at an address.
func (a *assembler) broadcast(v vector, address register) {
	a.emit(a.pick("VBROADCASTSS", "VLD1R"), "("+address+")", fmt.Sprintf(a.pick(a.vector, "[V%d.S4]"), int(v)))
}

func (a *assembler) broadcastAt(v vector, address, offset register) {
	if a.arm {
		a.emit("ADD", offset, address, a.registerNumber(0))
		a.broadcast(v, a.registerNumber(0))
	} else {
		a.emit("VBROADCASTSS", fmt.Sprintf("(%s)(%s*1)", address, offset), v)
	}
}

// spread returns a new vector filled with 32 bits from an operand.
func (a *assembler) spread(operand string) vector {
	v, scratch := a.newVector(), a.registerNumber(0)
	a.emit(a.pick("MOVL", "MOVW"), operand, scratch)
	if a.arm {
		a.emit("VDUP", scratch, v)
	} else {
		low := fmt.Sprintf("X%d", int(v))
		a.emit("VMOVD", scratch, low)
		a.emit("VPBROADCASTD", low, v)
	}
	return v
}

func (a *assembler) constant(value float32) vector {
	return a.spread(fmt.Sprintf("$0x%08x", math.Float32bits(value)))
}

func (a *assembler) scalarArgument(name string) vector { return a.spread(a.arguments[name]) }

func (a *assembler) zero(v vector) {
	switch a.target {
	case neon:
		bytes := fmt.Sprintf("V%d.B16", int(v))
		a.emit("VEOR", bytes, bytes, bytes)
	case avx512:
		a.emit("VPXORD", v, v, v)
	default:
		a.emit("VPXOR", v, v, v)
	}
}

func (a *assembler) move(dst, src vector) {
	if a.arm {
		a.emit("VMOV", fmt.Sprintf("V%d.B16", int(src)), fmt.Sprintf("V%d.B16", int(dst)))
	} else {
		a.emit("VMOVAPS", src, dst)
	}
}

// do sets dst to left op right; multiplyAdd adds the product to dst.
func (a *assembler) do(op operation, dst, left, right vector) {
	a.emit(a.pick(op.amd64, op.arm64), right, left, dst)
}

func (a *assembler) squareRoot(dst, src vector) { a.emit(a.pick("VSQRTPS", "VFSQRT"), src, dst) }

// toExponent moves the low bits of each lane into a float32's exponent field.
func (a *assembler) toExponent(v vector) { a.emit(a.pick("VPSLLD", "VSHL"), "$23", v, v) }

// reduce folds the lanes of v into its first, with add or maximum.
func (a *assembler) reduce(op operation, v, spare vector) {
	if a.arm {
		a.emit(op.arm64+"P", v, v, v)
		a.emit(op.arm64+"P", v, v, v)
		return
	}
	fold := func(width string) { a.emit(op.amd64, spare.as(width), v.as(width), v.as(width)) }
	if a.target == avx512 {
		a.emit("VEXTRACTF64X4", "$1", v, spare.as("Y"))
		fold("Y")
	}
	a.emit("VEXTRACTF128", "$1", v.as("Y"), spare.as("X"))
	fold("X")
	for _, shuffle := range []string{"$0x4e", "$0xb1"} {
		a.emit("VPERMILPS", shuffle, v.as("X"), spare.as("X"))
		fold("X")
	}
}

// as names the register at another width.
func (v vector) as(width string) string { return width + strconv.Itoa(int(v)) }

func (a *assembler) storeFirstLane(v vector, operand string) {
	a.emit(a.pick("VMOVSS", "FMOVS"), v.as(a.pick("X", "F")), operand)
}

// addFirstLaneTo adds to the float32 at an address.
func (a *assembler) addFirstLaneTo(address register, v, spare vector) {
	at := "(" + string(address) + ")"
	if a.arm {
		a.emit("FMOVS", at, spare.as("F"))
		a.emit("FADDS", spare.as("F"), v.as("F"))
	} else {
		a.emit("VADDSS", at, v.as("X"), v.as("X"))
	}
	a.storeFirstLane(v, at)
}

// returnReduced returns what reduce makes of v.
func (a *assembler) returnReduced(op operation, v vector) {
	a.reduce(op, v, a.newVector())
	a.storeFirstLane(v, a.arguments["ret"])
	a.finish()
}
