package release_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/fn/release"
)

var digest = "@sha256:" + strings.Repeat("0f", 32)

func TestVersion(t *testing.T) {
	for image, want := range map[string]string{
		"materialize/environmentd:v26.30.1":                    "v26.30.1",
		"materialize/environmentd:v26.0.0-rc.1":                "v26.0.0-rc.1",
		"materialize/environmentd:v0.34.0-dev":                 "v0.34.0-dev",
		"materialize/environmentd:v0.146.0-dev.0--pr.g5a05a9e": "v0.146.0-dev.0+pr.g5a05a9e",
		"materialize/environmentd:v26.11.0-dev.0+b":            "v26.11.0-dev.0+b",
		"registry.example:5000/mz/environmentd:v26.1.0":        "v26.1.0",
		"my.private.registry:5000:v0.33.3":                     "v0.33.3",
		"materialize/environmentd:26.1.0":                      "",
		"materialize/environmentd:v26.1":                       "",
		"materialize/environmentd:v26.01.0":                    "",
		"materialize/environmentd:v0.asdf.0":                   "",
		"materialize/environmentd:v28.0.1.not_a_valid_version": "",
		"materialize/environmentd:latest":                      "",
		"materialize/environmentd:devel-47116c2":               "",
		"materialize/environmentd":                             "",
		"materialize/environmentd" + digest:                    "",
		"materialize/environmentd:v26.1.0" + digest:            "v26.1.0", // The operator reads none here.
	} {
		if diff := cmp.Diff(want, release.Of(image).Version()); diff != "" {
			t.Errorf("%s: -want +got:\n%s", image, diff)
		}
	}
}

func TestSibling(t *testing.T) {
	for image, want := range map[string]string{
		"materialize/environmentd:v26.1.0":                  "materialize/clusterd:v26.1.0",
		"registry.example.com:443/materialize/environmentd": "registry.example.com:443/materialize/clusterd:latest",
		"registry.example.com/p/r/env:v1.0" + digest:        "registry.example.com/p/r/clusterd:v1.0",
		"registry.example.com/p/r/env" + digest:             "registry.example.com/p/r/clusterd:latest",
		"environmentd":                                      "materialize/clusterd:latest",
		"environmentd:v0.146.0-dev.0--pr.g5a":               "materialize/clusterd:v0.146.0-dev.0--pr.g5a",
	} {
		if diff := cmp.Diff(want, release.Of(image).Sibling("clusterd")); diff != "" {
			t.Errorf("%s: -want +got:\n%s", image, diff)
		}
	}
}

func TestParse(t *testing.T) {
	type result struct {
		Version, Clusterd string
		Refused           bool
	}
	refused := result{Refused: true}
	cases := map[string]struct {
		reason, image, stated string
		want                  result
	}{
		"DigestAlone":  {"It would pass every gate, and get the latest clusterd.", "mz/env" + digest, "", refused},
		"DigestStated": {"The stated version is the siblings' tag.", "mz/env" + digest, "26.1.0+a", result{Version: "v26.1.0+a", Clusterd: "mz/clusterd:v26.1.0--a"}},
		"OwnTag":       {"Siblings keep a tag that is no version.", "mz/env:blue", "v26.1.0", result{Version: "v26.1.0", Clusterd: "mz/clusterd:blue"}},
		"Agree":        {"Saying it twice is harmless.", "mz/env:v26.1.0", "v26.1.0", result{Version: "v26.1.0", Clusterd: "mz/clusterd:v26.1.0"}},
		"Disagree":     {"One of them was forgotten in an upgrade.", "mz/env:v26.2.0", "v26.1.0", refused},
		"NoVersion":    {"A version has three numbers.", "mz/env:blue", "v26.1", refused},
		"Empty":        {"There is nothing to run.", "", "", refused},
		"Newline":      {"A YAML block leaves one behind.", "mz/env:v26.1.0\n", "", refused},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := refused
			if r, err := release.Parse(tc.image, tc.stated); err == nil {
				got = result{Version: r.Version(), Clusterd: r.Sibling("clusterd")}
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestGatesFollowPrecedence(t *testing.T) {
	for _, tc := range []struct {
		tag  string
		gate release.Gate
		want bool
	}{
		{"v0.144.0-dev", release.ClusterdPlacement, false},
		{"v0.144.0", release.ClusterdPlacement, true},
		{"v0.147.0-dev.0--pr.g5a05a9e", release.ListenersFile, true},
		{"v0.146.99", release.ListenersFile, false},
		{"v26.4.0", release.RolesPerRoute, false},
		{"latest", release.BalancerdConfigFile, true},
	} {
		if got := release.Of("environmentd:" + tc.tag).Has(tc.gate); got != tc.want {
			t.Errorf("%s has what came with %s: got %t", tc.tag, tc.gate, got)
		}
	}
}

func TestRegistryAndDigestNeverChangeTheVersion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prefix := rapid.StringMatching(`[a-z]{1,8}(\.[a-z]{1,3})?(:[0-9]{1,5})?(/[a-z]{1,8}){0,3}`).Draw(t, "prefix")
		tag := version.Draw(t, "tag")
		r := release.Of(fmt.Sprintf("%s/env:%s%s", prefix, tag, rapid.SampledFrom([]string{"", digest}).Draw(t, "pin")))
		if diff := cmp.Diff([]string{tag, prefix + "/balancerd:" + tag}, []string{r.Version(), r.Sibling("balancerd")}); diff != "" {
			t.Fatal(diff)
		}
	})
}
