package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/function-materialize/function-materialize/test/bench/figures"
	"github.com/function-materialize/function-materialize/test/bench/plugin"
	"github.com/function-materialize/function-materialize/test/rig"
)

// Fleets installs a small fleet and a large one, each on a rig of its own, and after a rest upgrades
// all of it at once. Outages are held against operatorOutage, unless that is zero.
func Fleets(ctx context.Context, smallCount, largeCount int, operatorOutage time.Duration) (figures.Set, error) {
	small, large := &fleet{name: "small", count: smallCount}, &fleet{name: "large", count: largeCount}
	set := figures.Set{}
	for _, f := range []*fleet{small, large} {
		own, err := OnRig(ctx, f.run)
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
	set["fleet_install_requests"] = figures.Figure{Ours: large.install.requests, Baseline: small.install.requests, Unit: "requests"}
	set["fleet_upgrade_requests"] = figures.Figure{Ours: large.upgrade.requests, Baseline: small.upgrade.requests, Unit: "requests"}
	return set, nil
}

type fleet struct {
	name  string
	count int

	subjects         []*subject
	install, upgrade effort
	upgrades         samples
	// statusOne and statusEach are the plugin's times for one instance, and for all of them per instance.
	statusOne, statusEach time.Duration
}

// An effort is one instance's share of what it took until the whole fleet was applied.
type effort struct {
	time     time.Duration
	requests float64
}

func (f *fleet) run(ctx context.Context, r *rig.Rig) (figures.Set, error) {
	var err error
	if f.install, err = f.measure(r, func() (err error) {
		f.subjects, err = installMany(ctx, r, installOurs, "fleet", f.count)
		return err
	}); err != nil {
		return nil, err
	}
	set := figures.Set{"fleet_breakers_" + f.name + "_install": f.breakers()}
	if err := rest(ctx, r); err != nil {
		return nil, err
	}
	if f.upgrade, err = f.measure(r, func() error { return f.upgradeAll(ctx) }); err != nil {
		return nil, err
	}
	// Removing the old generations makes events too.
	if err := pause(ctx, f.upgrade.time*time.Duration(f.count)/4); err != nil {
		return nil, err
	}
	set["fleet_breakers_"+f.name+"_upgrade"] = f.breakers()
	set["fleet_switch_max_"+f.name] = figures.Times(f.upgrades.percentile(100, move), figures.SwitchLimit)
	fmt.Printf("  %d instances: the median Service move took %s\n", f.count, f.upgrades.percentile(50, move).Round(time.Millisecond))
	return set, f.timeStatus(ctx, r)
}

func (f *fleet) timeStatus(ctx context.Context, r *rig.Rig) error {
	last := f.subjects[f.count-1].namespace
	one, oneErr := plugin.Time(ctx, version(2), "status", "main", "--namespace", last, "--kubeconfig", r.Kubeconfig)
	all, err := plugin.Time(ctx, last, "status", "--all-namespaces", "--kubeconfig", r.Kubeconfig)
	f.statusOne, f.statusEach = one, all/time.Duration(f.count)
	return errors.Join(oneErr, err)
}

func (f *fleet) measure(r *rig.Rig, work func() error) (effort, error) {
	began := time.Now()
	if err := work(); err != nil {
		return effort{}, err
	}
	ended := time.Now()
	namespaces := []string{""}
	for _, s := range f.subjects {
		namespaces = append(namespaces, s.namespace)
	}
	requests, err := requestsBetween(r, began, ended, namespaces...)
	return effort{ended.Sub(began) / time.Duration(f.count), float64(requests) / float64(f.count)}, err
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
