// Package window says when a recurring maintenance window is open.
package window

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // The image has no zone files.

	"github.com/netresearch/go-cron"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/function-materialize/function-materialize/api"
)

// Window opens when the wall clock of its zone first reaches a scheduled time,
// and stays open for a fixed length of elapsed time. So a time that a clock
// change skips opens at the change, and one that it repeats opens once.
type Window struct {
	schedule cron.Schedule
	zone     *time.Location
	length   time.Duration
}

// A day of the month and a day of the week add up, as in a CronJob.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom).WithMaxSearchYears(9)

const (
	fields    = 5
	maxLength = 366 * 24 * time.Hour
)

// Parse checks a window.
func Parse(w *api.Window, path *field.Path) (*Window, *field.Error) {
	if len(strings.Fields(w.Schedule)) != fields || strings.Contains(w.Schedule, "=") {
		return nil, field.Invalid(path.Child("schedule"), w.Schedule, `must be five cron fields, such as "0 2 * * SAT"`)
	}
	// The schedule runs on a clock that never changes; opening maps it to the zone.
	schedule, err := parser.Parse("TZ=UTC " + strings.TrimSpace(w.Schedule))
	if err != nil {
		return nil, field.Invalid(path.Child("schedule"), w.Schedule, err.Error())
	}
	if schedule.Next(time.Unix(0, 0)).IsZero() {
		return nil, field.Invalid(path.Child("schedule"), w.Schedule, "never happens")
	}
	zone, err := time.LoadLocation(w.TimeZone)
	if err != nil || zone == time.Local { //nolint:gosmopolitan // The function's own zone means nothing to the owner.
		return nil, field.Invalid(path.Child("timeZone"), w.TimeZone, "must be an IANA time zone, such as Europe/Berlin")
	}
	length, err := w.Duration.Parse(0)
	if err != nil || length < time.Minute || length > maxLength {
		return nil, field.Invalid(path.Child("duration"), w.Duration, fmt.Sprintf("must be a duration from 1m to %.0fd", maxLength.Hours()/24))
	}
	return &Window{schedule: schedule, zone: zone, length: length}, nil
}

// At reports whether the window is open now and, if not, when it opens.
func (w *Window) At(now time.Time) (open bool, next time.Time) {
	next = w.openingAfter(now.Add(-w.length))
	if !next.IsZero() && !next.After(now) {
		return true, time.Time{}
	}
	return false, next
}

func (w *Window) openingAfter(t time.Time) time.Time {
	for wall := w.schedule.Next(t.UTC().Add(w.offset(t))); !wall.IsZero(); wall = w.schedule.Next(wall) {
		if opening := w.firstReaches(wall); opening.After(t) {
			return opening.In(w.zone)
		}
	}
	return time.Time{}
}

// firstReaches returns when the zone's clock first shows wall or later.
// time.Date leaves that open around a clock change.
func (w *Window) firstReaches(wall time.Time) time.Time {
	const day = 24 * time.Hour
	before, after := w.offset(wall.Add(-day)), w.offset(wall.Add(day))
	for _, offset := range []time.Duration{before, after} {
		if t := wall.Add(-offset); w.offset(t) == offset {
			return t
		}
	}
	change, _ := wall.Add(-before).In(w.zone).ZoneBounds()
	return change
}

func (w *Window) offset(t time.Time) time.Duration {
	_, seconds := t.In(w.zone).Zone()
	return time.Duration(seconds) * time.Second
}
