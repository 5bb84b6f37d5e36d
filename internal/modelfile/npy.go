package modelfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/espalier-nlp/espalier/model"
)

// An .npy file of version 1.0 is a signature, the length of a header, the
// header (a Python dictionary), and the values.
const (
	npySignature = "\x93NUMPY\x01\x00"
	npyPrefix    = len(npySignature) + 2
	npyAlignment = 64
	valueBytes   = 4
)

var npyHeader = regexp.MustCompile(`^\{'descr': '<f4', 'fortran_order': False, 'shape': \(([0-9, ]*)\), \} *\n$`)

var (
	errNotFloat32 = errors.New("not an array of little-endian float32 in row-major order")
	errShape      = errors.New("its shape does not agree with its size")
)

func writeArray(w io.Writer, array model.Array) error {
	var shape strings.Builder
	for _, length := range array.Shape {
		shape.WriteString(strconv.Itoa(length) + ",")
	}
	if !holds(array.Shape, len(array.Values)) {
		return errShape
	}
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%s), }", shape.String())
	header += strings.Repeat(" ", npyAlignment-1-(npyPrefix+len(header))%npyAlignment) + "\n"
	prefix := binary.LittleEndian.AppendUint16([]byte(npySignature), uint16(len(header)))
	if _, err := w.Write(append(prefix, header...)); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, array.Values)
}

func decodeArray(data []byte) (model.Array, error) {
	if len(data) < npyPrefix || string(data[:len(npySignature)]) != npySignature {
		return model.Array{}, errNotFloat32
	}
	headerEnd := min(npyPrefix+int(binary.LittleEndian.Uint16(data[len(npySignature):])), len(data))
	match := npyHeader.FindSubmatch(data[npyPrefix:headerEnd])
	if match == nil {
		return model.Array{}, errNotFloat32
	}
	var array model.Array
	for field := range strings.FieldsSeq(strings.ReplaceAll(string(match[1]), ",", " ")) {
		length, err := strconv.Atoi(field)
		if err != nil {
			return model.Array{}, errShape
		}
		array.Shape = append(array.Shape, length)
	}
	values := data[headerEnd:]
	if len(values)%valueBytes != 0 || !holds(array.Shape, len(values)/valueBytes) {
		return model.Array{}, errShape
	}
	array.Values = make([]float32, len(values)/valueBytes)
	for i := range array.Values {
		value := math.Float32frombits(binary.LittleEndian.Uint32(values[i*valueBytes:]))
		if math.IsNaN(float64(value)) {
			return model.Array{}, errors.New("it holds a NaN")
		}
		array.Values[i] = value
	}
	return array, nil
}

// holds reports whether an array of the given shape has so many values.
func holds(shape []int, values int) bool {
	product := 1.0 // a float cannot wrap around
	for _, length := range shape {
		product *= float64(length)
	}
	return product == float64(values)
}
