package api

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Duration is a run of numbers and units, such as "90m", "1h 30m" or "2days".
//
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule=`self.matches('^ *([0-9]+([.][0-9]+)? *(nanos|nsec|ns|usec|us|µs|millis|msec|ms|seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?|wks?|w|months?|M|years?|yrs?|y) *)+$')`,message="must be a duration such as 90m, 1h 30m or 2days"
type Duration string

const day = 24 * time.Hour

// The operator reads durations with Rust's humantime, whose long unit names no
// Go library knows.
var (
	durationTerm  = regexp.MustCompile(`^ *([0-9]+(?:\.[0-9]+)?) *([a-zA-Zµ]+) *`)
	durationUnits = unitsByName(map[time.Duration]string{
		time.Nanosecond:   "nanos nsec ns",
		time.Microsecond:  "usec us µs",
		time.Millisecond:  "millis msec ms",
		time.Second:       "seconds second secs sec s",
		time.Minute:       "minutes minute mins min m",
		time.Hour:         "hours hour hrs hr h",
		day:               "days day d",
		7 * day:           "weeks week wks wk w",
		day / 100 * 3044:  "months month M",
		day / 100 * 36525: "years year yrs yr y",
	})
)

func unitsByName(spellings map[time.Duration]string) map[string]time.Duration {
	units := map[string]time.Duration{}
	for unit, names := range spellings {
		for name := range strings.FieldsSeq(names) {
			units[name] = unit
		}
	}
	return units
}

// Parse returns the duration, or unset when there is none. One beyond what Go
// can hold, about 292 years, is cut to that.
func (d Duration) Parse(unset time.Duration) (time.Duration, error) {
	if d == "" {
		return unset, nil
	}
	var total float64
	for rest := string(d); rest != ""; {
		term := durationTerm.FindStringSubmatch(rest)
		if term == nil || durationUnits[term[2]] == 0 {
			return 0, fmt.Errorf("%q is not a duration such as 90m, 1h 30m or 2days", string(d))
		}
		count, err := strconv.ParseFloat(term[1], 64)
		if err != nil {
			return 0, fmt.Errorf("%q is not a duration: %w", string(d), err)
		}
		total += count * float64(durationUnits[term[2]])
		rest = rest[len(term[0]):]
	}
	if total >= math.MaxInt64 {
		return math.MaxInt64, nil
	}
	return time.Duration(total), nil
}
