package figures

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestPercentile(t *testing.T) {
	var thirty []time.Duration
	for i := range 30 {
		thirty = append(thirty, time.Duration(30-i))
	}
	got := []time.Duration{Percentile(thirty, 0), Percentile(thirty, 50), Percentile(thirty, 95), Percentile(thirty, 99), Percentile(thirty[:1], 50)}
	if diff := cmp.Diff([]time.Duration{1, 15, 29, 30, 30}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestVerdicts(t *testing.T) {
	cases := map[string]struct {
		reason string
		set    Set
		want   []string
	}{
		"AtTheShare":   {"A share includes its limit.", Set{"outage_p50": {500, 5000, "ms"}}, []string{"500 ms", "5000 ms", "0.1", "ratio ≤ 0.1", "yes"}},
		"OverTheShare": {"A miss shows.", Set{"outage_p50": {510, 5000, "ms"}}, []string{"510 ms", "5000 ms", "0.102", "ratio ≤ 0.1", "NO"}},
		"BelowTheFloor": {
			"Decoding faster than the floor meets the target.",
			Set{"cpu_vs_sdk_full_settled": {-1, 4, "ms"}},
			[]string{"-1 ms", "4 ms", "-0.25", "ratio ≤ 0.5", "yes"},
		},
		"LostInNoise": {"A baseline below its own floor proves nothing.", Set{"cpu_vs_sdk": {-2, -1, "ms"}}, []string{"-2 ms", "-1 ms", "", "ratio ≤ 0.5", "NO"}},
		"AtALimit":    {"Under means under, and a limit is not shown as a baseline.", Set{"job_memory": {30, 30, "MiB"}}, []string{"30 MiB", "", "", "< 30 MiB", "NO"}},
		"NoTarget":    {"What is only reported has no verdict.", Set{"switch_p50": {7, 7000, "ms"}}, []string{"7 ms", "7000 ms", "0.001", "", ""}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, r := range tc.set.rows() {
				got = append(got, r.cells...)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestSavedFiguresAreNotMissing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bench.json")
	var got []bool
	for range 2 {
		set, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, slices.Contains(set.Missing(), "cpu_vs_sdk_"), slices.Contains(set.Missing(), "cpu_vs_sdk"))
		set["cpu_vs_sdk_full_settled"] = Times(time.Millisecond, time.Second)
		if err := set.Save(path); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff([]bool{true, true, false, true}, got); diff != "" {
		t.Errorf("Whether a case and the headline are missing, before and after saving the case: -want +got:\n%s", diff)
	}
}
