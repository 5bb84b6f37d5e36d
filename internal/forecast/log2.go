package forecast

import "math"

const (
	mantissaBits = 52
	tableBits    = 11
)

var logTable = func() (table [1<<tableBits + 1]float64) {
	for i := range table {
		table[i] = math.Log2(1 + float64(i)/(1<<tableBits))
	}
	return table
}()

// log2 interpolates in a table, to within 5e-8. Every token takes a logarithm
// for each word of the vocabulary, where math.Log would be most of the time.
func log2(x float64) float64 {
	const rest = mantissaBits - tableBits
	bits := math.Float64bits(x)
	at, between := bits>>rest&(1<<tableBits-1), float64(int64(bits&(1<<rest-1)))/(1<<rest)
	return float64(int(bits>>mantissaBits)-1023) + logTable[at] + between*(logTable[at+1]-logTable[at])
}
