package wire_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/fn/wire"
)

func randomText(r *rand.Rand) string {
	alphabet := []rune("a \"\\\n\t<é\u2028😀\x00")
	text := make([]rune, r.IntN(5))
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func randomMap(r *rand.Rand, depth int) map[string]any {
	m := map[string]any{}
	for range r.IntN(5) {
		m[randomText(r)] = randomValue(r, depth-1)
	}
	return m
}

func randomValue(r *rand.Rand, depth int) any {
	switch kind := r.IntN(7); {
	case kind == 0 && depth > 0:
		return randomMap(r, depth)
	case kind == 1 && depth > 0:
		list := make([]any, r.IntN(3))
		for i := range list {
			list[i] = randomValue(r, depth-1)
		}
		return list
	case kind == 2:
		return nil
	case kind == 3:
		return r.IntN(2) == 0
	case kind == 4:
		return float64(r.Int64N(1<<53)-1<<52) / float64(1+r.IntN(2))
	}
	return randomText(r)
}

func TestConversionsAgreeWithEncodingJSON(t *testing.T) {
	for seed := range uint64(500) {
		want := randomMap(rand.New(rand.NewPCG(seed, 0)), 4)
		o, err := wire.From(want)
		if err != nil {
			t.Fatalf("Seed %d: %v", seed, err)
		}
		if diff := cmp.Diff(want, o.Struct.AsMap()); diff != "" {
			t.Fatalf("Seed %d: From: -want +got\n%s", seed, diff)
		}
		var got map[string]any
		text, err := o.JSON()
		if err != nil || json.Unmarshal(text, &got) != nil || !cmp.Equal(want, got) {
			t.Fatalf("Seed %d: JSON gave %s, %v; want %v", seed, text, err, want)
		}
	}
}

func TestParseRefusesEveryTruncation(t *testing.T) {
	const text = `{ "a" : [1, "b\"", {"c": null}], "d": true }`
	if _, err := wire.Parse(text); err != nil {
		t.Fatal(err)
	}
	for n := range len(text) {
		if v, err := wire.Parse(text[:n]); err == nil {
			t.Errorf("Parse(%q) = %v, want an error", text[:n], v)
		}
	}
}

func TestIntoKeepsLargeIntegers(t *testing.T) {
	type counted struct{ N int64 }
	want, got := counted{1 << 52}, counted{}
	o, err := wire.From(want)
	if err != nil {
		t.Fatal(err)
	}
	if err := o.Into(&got); err != nil || got != want {
		t.Errorf("Got %v, %v; want %v", got, err, want)
	}
}
