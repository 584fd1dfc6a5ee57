package input_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/function-materialize/function-materialize/input"
)

func sizeTable[Size any](t *testing.T, values string) map[string]Size {
	t.Helper()
	var table map[string]Size
	if err := json.Unmarshal([]byte(settings(t, values).ReplicaSizes.JSON), &table); err != nil {
		t.Fatal(err)
	}
	return table
}

func TestDefaultSizes(t *testing.T) {
	const withDisks = "{operator: {clusters: {swap_enabled: false}}, storage: {storageClass: {name: lvm}}}"
	table := sizeTable[input.Size](t, withDisks)
	var got []string
	for _, name := range settings(t, withDisks).ReplicaSizes.Names {
		s := table[name]
		got = append(got, fmt.Sprintf("%s %d %d %t %v %s %s %s", name, s.Workers, s.Scale, *s.CPUExclusive, *s.CPULimit, s.CreditsPerHour, s.MemoryLimit, s.DiskLimit))
	}
	want := []string{
		"100cc 2 1 true 2 1 15525MiB 31050MiB",
		"1200cc 24 1 true 24 12 186301MiB 372603MiB",
		"1600cc 31 1 true 31 16 240640MiB 481280MiB",
		"200cc 4 1 true 4 2 31050MiB 62100MiB",
		"25cc 1 1 false 0.5 0.25 3881MiB 7762MiB",
		"300cc 6 1 true 6 3 46575MiB 93150MiB",
		"3200cc 62 1 true 62 32 481280MiB 962560MiB",
		"400cc 8 1 true 8 4 62100MiB 124201MiB",
		"50cc 1 1 true 1 0.5 7762MiB 15525MiB",
		"600cc 12 1 true 12 6 93150MiB 186301MiB",
		"6400cc 62 2 true 62 64 481280MiB 962560MiB",
		"800cc 16 1 true 16 8 124201MiB 248402MiB",
		"mz_probe 1 1 false 0.1 0.00 776MiB 1552MiB",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestSizeAsEnvironmentdGetsIt(t *testing.T) {
	const (
		class       = "storage: {storageClass: {name: lvm}}\n"
		swapNode    = `"materialize.cloud/swap":"true"`
		scratchNode = `"materialize.cloud/scratch-fs":"true"`
	)
	clusters := func(swap bool, size string) string {
		return fmt.Sprintf("operator: {clusters: {swap_enabled: %t, sizes: {25cc: {%s}}}}\n", swap, size)
	}
	size := func(disk, selectors string, swap bool) string {
		return fmt.Sprintf(`{"cpu_exclusive":false,"cpu_limit":0.5,"credits_per_hour":"0.25","disk_limit":%q,"is_cc":true,"memory_limit":"3881MiB","scale":1,"selectors":{%s},"swap_enabled":%t,"workers":1}`, disk, selectors, swap)
	}
	cases := map[string]struct{ reason, values, want string }{
		"Default":      {"clusterd swaps, on nodes that say they can.", "", size("0", swapNode, true)},
		"SwapAndClass": {"Swap wins.", class, size("0", swapNode, true)},
		"Class":        {"Only now is there a scratch disk.", class + clusters(false, ""), size("7762MiB", scratchNode, false)},
		"Neither":      {"Any node will do.", clusters(false, ""), size("0", "", false)},
		"OwnSwapOff":   {"The disk follows the fleet's switch, and the nodes the size's.", class + clusters(true, "swap_enabled: false"), size("0", scratchNode, false)},
		"OwnSwapOn":    {"So they do here.", class + clusters(false, "swap_enabled: true"), size("7762MiB", swapNode, true)},
		"OwnSelectors": {"The size's own value wins.", clusters(true, "selectors: {a: 1, materialize.cloud/swap: big}"), size("0", `"a":"1","materialize.cloud/swap":"big"`, true)},
		"EmptyValue":   {"Unless it is empty.", clusters(true, "selectors: {materialize.cloud/swap: ''}"), size("0", swapNode, true)},
		"NoSwapLabel":  {"null removes the default selector.", "clusterd: {swapNodeSelector: {materialize.cloud/swap: null}}", size("0", "", true)},
		"Overruled":    {"is_cc is always true, and cores are numbers.", clusters(true, "is_cc: false, cpu_limit: '0.50'"), size("0", swapNode, true)},
		"UnknownKey":   {"A newer environmentd may know it.", clusters(true, "a: 2.0"), `{"a":2,` + size("0", swapNode, true)[1:]},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, string(sizeTable[json.RawMessage](t, tc.values)["25cc"])); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestSizesAreAddedAndRemovedByName(t *testing.T) {
	table := sizeTable[input.Size](t, "operator: {clusters: {sizes: {6400cc: null, tiny: {workers: 1, scale: 1, credits_per_hour: '0'}}}}")
	got := []int64{table["6400cc"].Workers, table["3200cc"].Workers, table["tiny"].Workers}
	if diff := cmp.Diff([]int64{0, 62, 1}, got); diff != "" {
		t.Errorf("Workers of the removed, a kept and the added size: -want +got:\n%s", diff)
	}
}
