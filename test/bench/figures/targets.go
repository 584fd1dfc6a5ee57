package figures

import (
	"fmt"
	"strings"
	"time"
)

// A target judges a figure. The zero value is for one that is only reported.
type target struct {
	text string
	met  func(Figure) bool
	// alone means that nothing is measured beside the figure.
	alone bool
}

func share(limit float64) target {
	return target{text: fmt.Sprintf("ratio ≤ %g", limit), met: func(f Figure) bool { return f.Baseline > 0 && f.Ours <= limit*f.Baseline }}
}

func under(limit float64, unit string) target {
	return target{text: fmt.Sprintf("< %g %s", limit, unit), met: func(f Figure) bool { return f.Ours < limit }}
}

func within(limit time.Duration) target { return under(float64(limit.Milliseconds()), "ms") }

func atMost(limit float64) target {
	return target{text: fmt.Sprintf("≤ %g", limit), met: func(f Figure) bool { return f.Ours <= limit }}
}

func (t target) withoutBaseline() target {
	t.alone = true
	return t
}

// The limits that stand in for a baseline.
const (
	CallsPerPass      = 1
	RequestsPerMinute = 6
	SwitchLimit       = 100 * time.Millisecond
	CommandLimit      = 150 * time.Millisecond
	JobStartLimit     = 100 * time.Millisecond
	JobMiB            = 30
)

// A measure says what a figure is. A name that ends in an underscore stands for one figure for each case.
type measure struct {
	name, title string
	target      target
}

var measures = []measure{
	{"outage_p50", "Added outage, 2 s boot, median", share(0.1)},
	{"outage_p95", "Added outage, 2 s boot, p95", share(0.1)},
	{"outage_slow_boot_p50", "Added outage, 20 s boot, median", target{}},
	{"outage_slow_boot_p95", "Added outage, 20 s boot, p95", target{}},
	{"outage_dns_5s_p50", "Added outage, headless with a 5 s DNS cache, median", target{}},
	{"outage_dns_30s_p50", "Added outage, headless with a 30 s DNS cache, median", target{}},
	{"switch_p50", "`IsLeader` to the Service move, median", target{}},
	{"switch_p99", "`IsLeader` to the Service move, p99", within(SwitchLimit)},
	{"switch_stopped_p99", "The same with Crossplane stopped", within(SwitchLimit)},
	{"switch_breaker_p99", "The same with its circuit breaker open", within(SwitchLimit)},
	{"edit_to_applied_p50", "Edit to `Applied`, median", share(0.2)},
	{"edit_to_ready_p50", "Edit to `Applied` and `Ready`, median", target{}},

	{"cpu_vs_templating", "CPU per call against function-go-templating, worst case", share(0.2)},
	{"cpu_vs_templating_", "CPU against function-go-templating", share(0.2)},
	{"cpu_vs_sdk", "CPU above the floor against the SDK's usual way, worst case", share(0.5)},
	{"cpu_vs_sdk_", "CPU above the floor against the SDK's usual way", share(0.5)},
	{"cpu_vs_floor_", "CPU against the floor", target{}},
	{"memory_peak", "Peak memory under concurrent calls, against function-go-templating", under(64, "MiB")},
	{"memory_growth", "Memory in the last third of that run, against the middle third", share(1.1)},

	{"calls_per_pass", "Function calls per settled pass, worst size", atMost(CallsPerPass).withoutBaseline()},
	{"settled_writes", "Writes to storage when settled, all sizes", atMost(0).withoutBaseline()},
	{"settled_requests_", "API requests when settled", atMost(RequestsPerMinute).withoutBaseline()},

	{"fleet_install_time", "Install time per instance, large fleet against small", share(1.5)},
	{"fleet_install_requests", "Install requests per instance, large fleet against small", share(1.5)},
	{"fleet_upgrade_time", "Upgrade time per instance, large fleet against small", share(1.5)},
	{"fleet_upgrade_requests", "Upgrade requests per instance, large fleet against small", share(1.5)},
	{"fleet_paced_time", "Upgrade time of the large fleet, paced against not", target{}},
	{"fleet_switch_p50_", "Median Service move in a fleet", target{}.withoutBaseline()},
	{"fleet_switch_max_", "Slowest Service move in a fleet", within(SwitchLimit).withoutBaseline()},
	{"fleet_answer_max_", "The API server's slowest answer to a move's one request", target{}.withoutBaseline()},
	{"fleet_outage_max_", "Longest added outage in a fleet, against the operator's p95", share(0.1)},
	{"fleet_breakers_", "Circuit breakers that opened in a fleet", atMost(0).withoutBaseline()},
	{"fleet_tokens_", "Tokens spent in the small fleet, against what a breaker holds", target{}},
	{"fleet_cpu_", "CPU per upgrade in the large fleet, against the total", target{}},

	{"render_one", "`render`, one manifest", within(CommandLimit).withoutBaseline()},
	{"render_each_of_", "`render`, time per manifest against that for a tenth as many", share(1.5)},
	{"plan_one", "`plan`, one manifest", within(CommandLimit).withoutBaseline()},
	{"plan_each_of_", "`plan`, time per manifest against that for a tenth as many", share(1.5)},
	{"status_one", "`status`, one instance", within(CommandLimit).withoutBaseline()},
	{"status_each", "`status`, time per instance, large fleet against small", share(1.5)},

	{"job_start", "The Job, from its start to its first leader call, p95", within(JobStartLimit).withoutBaseline()},
	{"job_memory", "The Job, peak memory through a promotion", under(JobMiB, "MiB").withoutBaseline()},
	{"job_memory_private", "Of that, what is not pages of the program's file", target{}.withoutBaseline()},
}

func (m measure) covers(name string) bool {
	return name == m.name || strings.HasSuffix(m.name, "_") && strings.HasPrefix(name, m.name)
}

func (m measure) titleOf(name string) string {
	if name == m.name {
		return m.title
	}
	return m.title + ": " + strings.ReplaceAll(strings.TrimPrefix(name, m.name), "_", ", ")
}
