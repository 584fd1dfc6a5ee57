package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/bench/plugin"
	"github.com/function-materialize/function-materialize/test/rig"
)

// Fleets installs a small fleet and a large one, each on a rig of its own, and after a rest upgrades
// all of it at once. It repeats the large one with as many of Crossplane's workers as there are cores.
// Outages are held against operatorOutage, unless that is zero.
func Fleets(ctx context.Context, smallCount, largeCount int, operatorOutage time.Duration) (figures.Set, error) {
	small, large := &fleet{name: "small", count: smallCount}, &fleet{name: "large", count: largeCount}
	paced := &fleet{name: "large_paced", count: largeCount, workers: runtime.NumCPU()}
	set := figures.Set{}
	for _, f := range []*fleet{small, large, paced} {
		own, err := onRigWith(ctx, f.workers, f.run)
		if err != nil {
			return nil, err
		}
		maps.Copy(set, own)
		if operatorOutage > 0 {
			set["fleet_outage_max_"+f.name] = figures.Times(f.upgrades.percentile(100, outage(0)), operatorOutage)
		}
	}
	set["status_one"] = figures.Times(small.statusOne, figures.CommandLimit)
	set["status_each"] = figures.Times(large.statusEach, small.statusEach)
	set["fleet_install_time"] = figures.Times(large.install.time, small.install.time)
	set["fleet_upgrade_time"] = figures.Times(large.upgrade.time, small.upgrade.time)
	set["fleet_paced_time"] = figures.Times(paced.upgrade.time, large.upgrade.time)
	set["fleet_install_requests"] = figures.Figure{Ours: large.install.requests, Baseline: small.install.requests, Unit: "requests"}
	set["fleet_upgrade_requests"] = figures.Figure{Ours: large.upgrade.requests, Baseline: small.upgrade.requests, Unit: "requests"}
	set["fleet_tokens_install"] = figures.Figure{Ours: small.install.tokens, Baseline: breakerTokens, Unit: "tokens"}
	set["fleet_tokens_upgrade"] = figures.Figure{Ours: small.upgrade.tokens, Baseline: breakerTokens, Unit: "tokens"}
	var total time.Duration
	for _, used := range large.upgrade.cpu {
		total += used
	}
	for program, used := range large.upgrade.cpu {
		set["fleet_cpu_"+program] = figures.Times(used, total)
	}
	return set, nil
}

type fleet struct {
	name           string
	count, workers int

	subjects         []*subject
	install, upgrade effort
	upgrades         samples
	// statusOne and statusEach are the plugin's times for one instance, and for all of them per instance.
	statusOne, statusEach time.Duration
}

func (f *fleet) run(ctx context.Context, r *rig.Rig) (figures.Set, error) {
	var err error
	if f.install, err = f.measure(ctx, r, func() (err error) {
		f.subjects, err = installMany(ctx, r, installOurs, "fleet", f.count)
		return err
	}); err != nil {
		return nil, err
	}
	set := figures.Set{"fleet_breakers_" + f.name + "_install": f.breakers()}
	if err := rest(ctx, r); err != nil {
		return nil, err
	}
	rested := time.Now()
	if f.upgrade, err = f.measure(ctx, r, func() error { return f.upgradeAll(ctx) }); err != nil {
		return nil, err
	}
	answer, err := slowestMoveRequest(r, rested, f.subjects)
	set["fleet_breakers_"+f.name+"_upgrade"] = f.breakers()
	set["fleet_switch_p50_"+f.name] = figures.Times(f.upgrades.percentile(50, move), figures.SwitchLimit)
	set["fleet_switch_max_"+f.name] = figures.Times(f.upgrades.percentile(100, move), figures.SwitchLimit)
	set["fleet_answer_max_"+f.name] = figures.Times(answer, figures.SwitchLimit)
	return set, errors.Join(err, f.timeStatus(ctx, r))
}

func (f *fleet) timeStatus(ctx context.Context, r *rig.Rig) error {
	last := f.subjects[f.count-1].namespace
	one, oneErr := plugin.Time(ctx, version(2), "status", "main", "--namespace", last, "--kubeconfig", r.Kubeconfig)
	all, err := plugin.Time(ctx, last, "status", "--all-namespaces", "--kubeconfig", r.Kubeconfig)
	f.statusOne, f.statusEach = one, all/time.Duration(f.count)
	return errors.Join(oneErr, err)
}

func (f *fleet) upgradeAll(ctx context.Context) error {
	how := &scenario{boot: figures.Boot, clients: []time.Duration{0}, lateClients: true}
	f.upgrades = make(samples, f.count)
	group, ctx := errgroup.WithContext(ctx)
	for i, s := range f.subjects {
		group.Go(func() (err error) {
			f.upgrades[i], err = s.upgrade(ctx, how)
			return err
		})
	}
	return group.Wait()
}

// breakers counts the instances whose circuit breaker has opened so far.
func (f *fleet) breakers() figures.Figure {
	opened := figures.Figure{Unit: fmt.Sprint("of ", f.count)}
	for _, s := range f.subjects {
		if s.breakerOpened.Load() {
			opened.Ours++
		}
	}
	return opened
}
