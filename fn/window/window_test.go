package window_test

import (
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/window"
)

func TestAt(t *testing.T) {
	nightly := api.Window{Schedule: "30 2 * * *", Duration: "20m", TimeZone: "Europe/Berlin"}
	cases := map[string]struct {
		reason string
		window api.Window
		now    string
		// next is empty when the window is open.
		next string
	}{
		"Opening":         {"It is open from its first instant.", nightly, "2027-01-05T02:30:00+01:00", ""},
		"Closing":         {"It is closed from its last.", nightly, "2027-01-05T02:50:00+01:00", "2027-01-06T02:30:00+01:00"},
		"SkippedTime":     {"A time that the clock skips opens at the change.", nightly, "2027-03-28T01:00:00+01:00", "2027-03-28T03:00:00+02:00"},
		"SkippedTimeOpen": {"It then lasts its whole length.", nightly, "2027-03-28T03:19:00+02:00", ""},
		"RepeatedTime":    {"A time that the clock repeats opens the first time.", nightly, "2027-10-31T02:00:00+02:00", "2027-10-31T02:30:00+02:00"},
		"RepeatedAgain":   {"It does not open again.", nightly, "2027-10-31T02:35:00+01:00", "2027-11-01T02:30:00+01:00"},
		"OverMidnight":    {"It lasts past its own day, and the zone defaults to UTC.", api.Window{Schedule: "0 22 * * SAT", Duration: "4h"}, "2027-01-03T01:00:00Z", ""},
		"EitherDay":       {"Day of month and of week add up.", api.Window{Schedule: "0 0 15 * MON", Duration: "1h"}, "2027-01-02T12:00:00Z", "2027-01-04T00:00:00Z"},
		"LeapDay":         {"A rare schedule is still found.", api.Window{Schedule: "0 0 29 2 *", Duration: "1h"}, "2028-03-01T00:00:00Z", "2032-02-29T00:00:00Z"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w, refusal := window.Parse(&tc.window, nil)
			if refusal != nil {
				t.Fatal(refusal)
			}
			now, err := time.Parse(time.RFC3339, tc.now)
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			if open, next := w.At(now); !open {
				got = next.Format(time.RFC3339)
			}
			if got != tc.next {
				t.Errorf("%s\nnext opening %q, want %q", tc.reason, got, tc.next)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	cases := map[string]struct {
		window api.Window
		field  string
	}{
		"SixFields":      {api.Window{Schedule: "0 0 2 * * *", Duration: "1h"}, "w.schedule"},
		"Descriptor":     {api.Window{Schedule: "@daily", Duration: "1h"}, "w.schedule"},
		"ZoneInSchedule": {api.Window{Schedule: "TZ=UTC 2 * * *", Duration: "1h"}, "w.schedule"},
		"BadHour":        {api.Window{Schedule: "0 25 * * *", Duration: "1h"}, "w.schedule"},
		"NeverHappens":   {api.Window{Schedule: "0 0 31 2 *", Duration: "1h"}, "w.schedule"},
		"UnknownZone":    {api.Window{Schedule: "0 2 * * *", Duration: "1h", TimeZone: "Mars/Olympus"}, "w.timeZone"},
		"LocalZone":      {api.Window{Schedule: "0 2 * * *", Duration: "1h", TimeZone: "Local"}, "w.timeZone"},
		"NoDuration":     {api.Window{Schedule: "0 2 * * *"}, "w.duration"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if _, err := window.Parse(&tc.window, field.NewPath("w")); err == nil || err.Field != tc.field {
				t.Errorf("got %v, want an error at %s", err, tc.field)
			}
		})
	}
}

// A daily window opens on every day, clock change or not, exactly when it says.
func TestNextOpeningIsTheFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, err := window.Parse(&api.Window{
			Schedule: fmt.Sprintf("%d %d * * *", rapid.IntRange(0, 59).Draw(t, "minute"), rapid.IntRange(0, 3).Draw(t, "hour")),
			Duration: "10m",
			TimeZone: rapid.SampledFrom([]string{"Europe/Berlin", "America/Nuuk", "Atlantic/Azores", "Asia/Kathmandu"}).Draw(t, "zone"),
		}, nil)
		if err != nil {
			t.Fatal(err)
		}
		change := rapid.SampledFrom([]time.Time{time.Date(2027, 3, 28, 1, 0, 0, 0, time.UTC), time.Date(2027, 10, 31, 1, 0, 0, 0, time.UTC)}).Draw(t, "change")
		now := change.Add(time.Duration(rapid.IntRange(-2000, 2000).Draw(t, "minutes")) * time.Minute)
		open, next := w.At(now)
		if open {
			return
		}
		openBefore, _ := w.At(next.Add(-time.Second))
		openThen, _ := w.At(next)
		if openBefore || !openThen || !next.After(now) || next.Sub(now) > 25*time.Hour {
			t.Fatalf("at %v the next opening is %v: open before it %t, at it %t", now, next, openBefore, openThen)
		}
	})
}
