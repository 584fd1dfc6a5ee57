package simulation

import (
	"fmt"
	"strings"
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// past is what really happened, whatever the record says.
type past struct {
	// commits has the revision at which each generation's commit was stored.
	commits map[int64]int64
	// ordered has the generations whose Job has had go, and forgotten those whose commit an old record lacks.
	ordered, forgotten map[int64]bool
	// caughtUp has the time at which each generation first answered ReadyToPromote.
	caughtUp map[int64]time.Time
	// led has the generations that have answered IsLeader.
	led map[int64]bool
	// created has the first version of each generation's objects.
	created        map[string]*object
	highestCreated int64
	// deleted has the objects that somebody other than Crossplane deleted.
	deleted map[string]bool
	// proven has the ServiceAccounts whose canary has passed.
	proven map[string]bool
	// synced means that the provider has written its Secret.
	synced bool
	// password is the generated one, and passwordKnown that status has pointed the owner to it.
	password      string
	passwordKnown bool
	// scripts are those that the database has run.
	scripts map[string]bool
	// traces must appear nowhere but in Secrets.
	traces []string
	// environmentID is the first that any process was given.
	environmentID string

	// What the owner has asked for at some time.
	askedToStop, askedToHurry, shortTimeout bool
	// owed means that the last edit of a generation asked for its rollout, and
	// excused that the owner or a restore has since taken some request back.
	owed, excused bool

	settingsChanged, backendMoved bool
	// reshaped means that valid input has changed which instance-wide objects are
	// wanted. A flawed Secret does not keep those that are not.
	reshaped bool
	// restored means that the record or the cluster was lost, and rewound that the backup was old.
	restored, rewound bool
}

func newPast() past {
	return past{
		commits: map[int64]int64{}, led: map[int64]bool{}, created: map[string]*object{}, deleted: map[string]bool{},
		ordered: map[int64]bool{}, forgotten: map[int64]bool{}, caughtUp: map[int64]time.Time{},
		proven: map[string]bool{}, scripts: map[string]bool{}, traces: backendTraces,
	}
}

func (p *past) noteEdit(before, after *manifest) {
	spec := &after.spec
	downtime := spec.RolloutStrategy == api.ImmediatelyPromoteCausingDowntime
	p.askedToStop = p.askedToStop || downtime || spec.Hibernate
	p.askedToHurry = p.askedToHurry || downtime || spec.ForcePromote != "" ||
		after.annotations[api.AnnotationForcePromote] != "" || after.annotations[api.AnnotationLastKnownGeneration] != ""
	p.reshaped = p.reshaped || spec.CloudIdentity != before.spec.CloudIdentity || spec.BackendSecretProvider != nil ||
		spec.SystemParameters != nil || spec.Setup != nil || spec.ConnectionSecretName != ""
	p.shortTimeout = p.shortTimeout || spec.RolloutRequestTimeout != "24h"
	switch {
	case spec.RequestRollout == "", spec.RequestRollout != before.spec.RequestRollout:
		p.owed = true
	case after.shape() != before.shape() || spec.CloudIdentity != before.spec.CloudIdentity || spec.AuthenticatorKind != before.spec.AuthenticatorKind ||
		spec.ForceRollout != before.spec.ForceRollout || after.annotations[api.AnnotationForceRollout] != before.annotations[api.AnnotationForceRollout]:
		p.owed = false
	}
}

func (p *past) noteRestore(old bool) {
	p.restored, p.excused, p.rewound = true, true, p.rewound || old
}

// binds reports whether generation n is committed, and anything in the cluster could still say so.
func (p *past) binds(n int64) bool {
	if !p.forgotten[n] {
		return p.commits[n] > 0
	}
	for key := range p.deleted {
		if strings.HasSuffix(key, "-environmentd") || strings.Contains(key, fmt.Sprintf("-handoff-%d-", n)) {
			return false
		}
	}
	return p.ordered[n]
}

// ledAbove reports whether a generation higher than n has answered IsLeader.
func (p *past) ledAbove(n int64) bool {
	for other := range p.led {
		if other > n {
			return true
		}
	}
	return false
}

// ranNewerThan reports whether any generation has had a later version than an image.
func (p *past) ranNewerThan(image string) bool {
	for _, o := range p.created {
		if o.kind == "StatefulSet" && o.container().Text("image") > image {
			return true
		}
	}
	return p.restored
}

func (p *past) lostPin() bool {
	for key := range p.deleted {
		if isPin(key) {
			return true
		}
	}
	return false
}
