package draw

import (
	"math"
	"strconv"
)

// axis maps numbers to the range from 0 to 1, with round numbers at its ends.
type axis struct {
	low, high   float64 // logarithms, if logarithmic
	logarithmic bool
	ticks       []tick
}

type tick struct {
	share float64
	text  string
}

// newAxis covers the numbers from low to high in about so many steps.
func newAxis(low, high float64, steps int, logarithmic bool) axis {
	if logarithmic {
		low, high = math.Log10(low), math.Log10(high)
	}
	// Ticks have six digits, which must tell them apart.
	spread := max(high-low, 1e-4*max(math.Abs(low), math.Abs(high)))
	if spread < 1e-100 {
		spread = 1
	}
	rough := spread / float64(max(steps, 1))
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	if logarithmic {
		step = max(step, 1)
	}
	first := math.Floor(low / step)
	count := max(math.Ceil(high/step)-first, 1)
	a := axis{low: first * step, high: (first + count) * step, logarithmic: logarithmic}
	for i := 0.0; i <= count; i++ {
		value := (first+i)*step + 0 // adding zero drops the sign of -0
		if logarithmic {
			value = math.Pow(10, value)
		}
		a.ticks = append(a.ticks, tick{i / count, strconv.FormatFloat(value, 'g', 7, 64)})
	}
	return a
}

func (a axis) share(value float64) float64 {
	if a.logarithmic {
		value = math.Log10(value)
	}
	return min(max((value-a.low)/(a.high-a.low), 0), 1)
}

// along is the place at a share of a length.
func along(share float64, length int) int { return int(math.Round(share * float64(length))) }

func (a axis) widestTick(measure func(string) int) (width int) {
	for _, t := range a.ticks {
		width = max(width, measure(t.text))
	}
	return width
}

// ruler writes a level axis as text, leaving out the numbers that do not fit.
func (a axis) ruler(left, length, width int) string {
	var numbers row
	for _, t := range a.ticks {
		if start := min(max(left+along(t.share, length)-middle(len(t.text)), 0), width-len(t.text)); start > numbers.width || numbers.width == 0 {
			numbers.put(t.text, start)
		}
	}
	return string(numbers.text) + "\n"
}

// addRuler draws a level axis at the foot of a scene, with lines up to top.
func (s *scene) addRuler(a axis, left, length, top int) {
	for _, t := range a.ticks {
		x := left + along(t.share, length)
		s.addLine(gridInk, false, point{x, top}, point{x, s.height + 4})
		s.labels = append(s.labels, label{x: x, y: s.height + 14, text: t.text, ink: faintInk, small: true})
	}
	s.width, s.height = max(s.width, left+length+a.widestTick(smallPixels)/2), s.height+22
}

// drawable excludes NaN, and numbers whose differences would overflow.
func drawable(value float64) bool { return math.Abs(value) < 1e300 }
