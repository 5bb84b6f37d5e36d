package yield

import "testing"

func TestFramesDependOnlyOnWhatIsAround(t *testing.T) {
	var a, b Frames
	a.Set([]int32{0, 1, 2, 0})
	b.Set([]int32{0, 3, 0})
	if a.Around(1, 3) != b.Around(1, 2) || a.Around(0, 4) != b.Around(0, 3) {
		t.Error("like frames differ")
	}
	if b.Around(1, 3) == b.Around(0, 2) || a.Around(1, 2) == b.Around(1, 2) {
		t.Error("unlike frames are equal")
	}
}

func TestRepeatsMissNoneAndPassFew(t *testing.T) {
	const once, twice = 10_000, 500
	var r Repeats
	r.Reset(once + twice)
	for i := range int32(once + twice) {
		r.Meet(Of([]int32{i % once}))
	}
	wrong := 0
	for i := range int32(once) {
		if may := r.May(Of([]int32{i})); i < twice && !may {
			t.Fatalf("%d was missed", i)
		} else if i >= twice && may {
			wrong++
		}
	}
	if wrong > once/12 {
		t.Errorf("%d were passed wrongly", wrong)
	}
}
