package wire_test

import (
	"errors"
	"testing"

	"github.com/function-materialize/function-materialize/fn/wire"
)

func TestCovers(t *testing.T) {
	const ours = `{"containers":[{"image":"a","port":1}]}`
	for observed, want := range map[string]bool{
		ours: true,
		`{"containers":[{"image":"a","port":1,"default":true}],"default":{}}`: true,
		`{"containers":[{"image":"mirror/a","port":1}]}`:                      false,
		`{"containers":[{"image":"a","port":1},{"image":"sidecar"}]}`:         false,
		`{"containers":[{"image":"a"}]}`:                                      false,
		`{"containers":[{"image":{},"port":1}]}`:                              false,
		`{}`:                                                                  false,
	} {
		have, haveErr := wire.Parse(observed)
		wanted, err := wire.Parse(ours)
		if err := errors.Join(haveErr, err); err != nil {
			t.Fatal(err)
		}
		if got := wire.Covers(have, wanted); got != want {
			t.Errorf("%s covers ours: %t, want %t", observed, got, want)
		}
	}
}
