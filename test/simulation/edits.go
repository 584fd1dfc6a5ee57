package simulation

import (
	"cmp"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

const (
	passingCheck = "check:passes"
	failingCheck = "check:fails"
)

// laterWindow is closed as a history begins.
var laterWindow = &api.Window{Schedule: "30 * * * *", Duration: "20m"}

// edits are what an owner does.
var edits = []action{
	{"Edit", 14, editing(func(w *world, m *manifest) {
		w.changeGeneration(m)
		if m.spec.RequestRollout != "" && w.chance(75) {
			w.newRequest(m)
		}
	})},
	{"Revert", 5, editing(func(w *world, m *manifest) {
		if p := w.pod(w.xr.record().serving); p != nil {
			m.spec.EnvironmentdImageRef = p.owner.container().Text("image")
			m.setMark(shapeOf(p.owner).mark)
		}
	})},
	{"Request", 3, editing((*world).newRequest)},
	{"WithdrawRequest", 2, editing(func(w *world, m *manifest) {
		m.spec.RequestRollout = api.UUID(pick(w, "", w.status().Text("lastCompletedRolloutRequest")))
		w.past.excused = true
	})},
	{"ForceRollout", 2, editing(func(w *world, m *manifest) {
		if w.chance(50) {
			m.spec.ForceRollout = w.newUUID()
		} else {
			m.annotations[api.AnnotationForceRollout] = string(w.newUUID())
		}
	})},
	{"Strategy", 5, editing(func(w *world, m *manifest) {
		m.spec.RolloutStrategy = pick(w, api.WaitUntilReady, api.ManuallyPromote, api.ImmediatelyPromoteCausingDowntime)
	})},
	{"ForcePromote", 4, editing(func(w *world, m *manifest) {
		m.spec.ForcePromote = pick(w, "", string(m.spec.RequestRollout), w.status().Text("requestedRolloutHash"), w.status().Text("requestedRolloutHash"))
	})},
	{"ForceCandidate", 2, naming(api.AnnotationForcePromote)},
	{"Approve", 4, naming(api.AnnotationApprove)},
	{"Cancel", 4, naming(api.AnnotationCancel)},
	{"Restart", 3, editing((*world).restart)},
	{"LastKnown", 2, editing(func(w *world, m *manifest) {
		m.annotations[api.AnnotationLastKnownGeneration] = strconv.FormatInt(w.catalogs[home].Token().Generation+pick[int64](w, 0, 0, 3), 10)
	})},
	{"Suspend", 3, editing(func(_ *world, m *manifest) { m.spec.Suspend = !m.spec.Suspend })},
	{"Hibernate", 3, editing(func(_ *world, m *manifest) { m.spec.Hibernate = !m.spec.Hibernate })},
	{"Nap", 2, func(w *world) {
		w.edit(func(m *manifest) { m.spec.Hibernate = true })
		for range 1 + w.rand.IntN(3) {
			w.faultyRound()
		}
		w.edit(func(m *manifest) { m.spec.Hibernate = false })
	}},
	{"Window", 2, editing(func(w *world, m *manifest) {
		m.spec.RolloutWindow = pick(w, nil, laterWindow, &api.Window{Schedule: "0 * * * *", Duration: "20m"})
	})},
	{"Soak", 2, editing(func(w *world, m *manifest) { m.spec.RolloutSoak = pick[api.Duration](w, "", "2m", "2m") })},
	{"Timeout", 2, editing(func(_ *world, m *manifest) { m.spec.RolloutRequestTimeout = "150s" })},
	{"Checks", 2, editing(func(w *world, m *manifest) {
		m.spec.RolloutChecks = []api.Check{{Name: "smoke", Image: pick(w, passingCheck, failingCheck)}}
	})},
	{"CloudIdentity", 4, editing(func(w *world, m *manifest) {
		m.spec.CloudIdentity = pick(w, cloudIdentities...)
		w.mishaps.cloudStalled = w.chance(30)
	})},
	{"SecretProvider", 3, editing(func(w *world, m *manifest) {
		if m.spec.BackendSecretProvider == nil {
			m.useProvider()
		} else {
			m.spec.BackendSecretName, m.spec.BackendSecretProvider = secretName, nil
		}
		w.mishaps.cloudStalled = w.chance(30)
	})},
	{"GeneratePassword", 3, editing(func(_ *world, m *manifest) {
		m.spec.AuthenticatorKind, m.spec.GenerateSystemPassword = api.AuthenticatorPassword, !m.spec.GenerateSystemPassword
	})},
	{"Setup", 3, editing(func(w *world, m *manifest) {
		m.spec.Setup, m.spec.ConnectionSecretName = pick(w, setups...), pick(w, "", "connection")
	})},
	{"InlineFiles", 3, editing(func(w *world, m *manifest) {
		m.spec.Environmentd, m.spec.SystemParameters = nil, nil
		if file := pick(w, "", "/etc/a", "/etc/b"); file != "" {
			m.mount(file)
		}
	})},
	{"Settings", 4, func(w *world) { w.setSettings(pick(w, otherSettings...)) }},
	{"BadSpec", 4, editing(func(w *world, m *manifest) {
		pick(w,
			func() { m.spec.EnvironmentdExtraArgs = []string{"--deploy-generation=99"} },
			func() { m.spec.RolloutRequestTimeout = "soon" },
			func() {
				if w.past.highestCreated > 0 && !w.past.restored {
					m.spec.ResourceID = "otherid000"
				}
			},
		)()
	})},
	{"BadSettings", 2, func(w *world) { w.setSettings(invalidSettings) }},
	{"BadSecret", 2, func(w *world) { w.setSecret(pick(w, flawedSecrets...)) }},
	{"FixInput", 4, (*world).fixInput},
	{"RotateCredentials", 1, func(w *world) { w.setSecret(rotatedSecret) }},
	{"AnotherBackend", 3, func(w *world) {
		if w.xr.record().serving > 0 {
			w.past.backendMoved = true
			w.setSecret(elsewhereSecret)
		}
	}},
}

func editing(change func(*world, *manifest)) func(*world) {
	return func(w *world) { w.edit(func(m *manifest) { change(w, m) }) }
}

// naming puts the candidate's ID in an annotation.
func naming(annotation string) func(*world) {
	return editing(func(w *world, m *manifest) {
		m.annotations[annotation] = cmp.Or(w.status().Text("candidateId"), "2-00000000")
	})
}

// edit applies a change to the manifest. During a restore there may be nothing to apply it to.
func (w *world) edit(change func(*manifest)) {
	if w.xr == nil {
		return
	}
	before := w.manifest
	w.manifest = before.changed(change)
	w.past.noteEdit(before, w.manifest)
	if w.trace != nil {
		encoded, _ := w.manifest.wire.JSON()
		w.logf("the owner applies %s", encoded)
	}
	w.updateComposite(func(xr *composite) {
		if !equal(xr.manifest.wire.Get("spec"), w.manifest.wire.Get("spec")) {
			xr.generation++
		}
		xr.manifest = w.manifest
	})
}

func (w *world) status() wire.Object {
	if w.xr == nil {
		return wire.Object{}
	}
	return w.xr.status
}

func (w *world) changeGeneration(m *manifest) {
	switch n := w.rand.IntN(10); {
	case n < 4:
		m.spec.EnvironmentdImageRef = pick(w, images[0], images[1], images[2], images[3], images[3])
	case n < 5:
		m.spec.AuthenticatorKind = api.AuthenticatorPassword
	default:
		m.setMark(pick(w, "a", "b", "c"))
	}
}

func (m *manifest) useProvider() {
	m.spec.BackendSecretName, m.spec.BackendSecretProvider = syncedName, provider
}

// mount gives environmentd a file of its generation, and parameters that generations share.
func (m *manifest) mount(file string) {
	m.spec.Environmentd = &api.Pod{Files: map[string]string{file: file}}
	m.spec.SystemParameters = &runtime.RawExtension{Raw: []byte(`{"max_tables":10}`)}
}

func (w *world) newRequest(m *manifest) { m.spec.RequestRollout = w.newUUID() }

func (w *world) newUUID() api.UUID {
	return api.UUID(fmt.Sprintf("00000000-0000-4000-8000-%012d", w.store.revision))
}

// restart is what kubectl materialize restart does.
func (w *world) restart(m *manifest) {
	stored := api.Record{Highest: w.xr.record().highest, CompletedRestart: w.status().Int("record", "completedRestart")}
	m.annotations[api.AnnotationRestart] = strconv.FormatInt(stored.NextRestart(), 10)
}

func (w *world) setSettings(s *settings) {
	w.settings = s
	w.past.settingsChanged, w.past.reshaped = true, true
	w.nextRevision()
}

func (w *world) setSecret(s *secret) {
	w.logf("the Secret points at %s %s", s.backend, s.flaw)
	w.secret = s
	w.nextRevision()
}

func (w *world) fixInput() {
	if w.settings == invalidSettings {
		w.setSettings(plainSettings)
	}
	if w.secret.flaw != "" || w.secret.backend != home {
		w.setSecret(homeSecret)
	}
	if w.manifest.invalid() {
		w.edit(func(m *manifest) {
			m.spec.EnvironmentdExtraArgs, m.spec.RolloutRequestTimeout, m.spec.ResourceID = nil, "24h", ""
		})
	}
}
