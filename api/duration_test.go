package api_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
)

func TestDurationParse(t *testing.T) {
	const unset = 42 * time.Second
	cases := map[string]struct {
		reason  string
		text    api.Duration
		want    time.Duration
		refused bool
	}{
		"Unset":        {reason: "The caller's default stands in.", want: unset},
		"Spaced":       {reason: "The operator allows spaces.", text: "1h 30 m", want: 90 * time.Minute},
		"LongNames":    {reason: "The operator allows long units.", text: "2days 1hour", want: 49 * time.Hour},
		"Month":        {reason: "M is a month of 30.44 days, and m a minute.", text: "1M1m", want: 2630076 * time.Second},
		"Fraction":     {reason: "Go's fractions work too.", text: "1.5h", want: 90 * time.Minute},
		"Zero":         {reason: "Zero is not unset.", text: "0s"},
		"Huge":         {reason: "An overflow must not become a timeout that has passed.", text: "9999years", want: math.MaxInt64},
		"NoUnit":       {reason: "A bare number is ambiguous.", text: "24", refused: true},
		"UnknownUnit":  {reason: "A typo is refused, and does not mean 24h.", text: "24hurs", refused: true},
		"Negative":     {reason: "No wait is negative.", text: "-1h", refused: true},
		"TrailingText": {reason: "All of it must parse.", text: "1h!", refused: true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := tc.text.Parse(unset)
			if got != tc.want || (err != nil) != tc.refused {
				t.Errorf("%s\nParse(%q) = %v, %v; want %v, refused %t", tc.reason, tc.text, got, err, tc.want, tc.refused)
			}
		})
	}
}

func TestDurationReadsWhatGoWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := time.Duration(rapid.Int64Range(0, 1e7).Draw(t, "seconds")) * time.Second
		if got, err := api.Duration(want.String()).Parse(0); got != want || err != nil {
			t.Fatalf("Parse(%q) = %v, %v", want, got, err)
		}
	})
}
