package cluster

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestUpgradeTwice(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.upgrade(secondVersion)
	status := s.upgrade(thirdVersion)
	s.servedBy(1, 2, 3)
	s.awaitOnly(3)

	s.same("Active generation", int64(3), status.ActiveGeneration)
	s.same("Last completed image", rig.Image(thirdVersion), status.LastCompletedRolloutEnvironmentdImageRef)
	s.same("History", []api.Outcome{api.OutcomePromoted, api.OutcomePromoted, api.OutcomePromoted}, outcomes(status))
	if status.Record.History[2].CutOver == nil {
		t.Error("The history does not say how long the cut-over took")
	}
	s.mentions(s.kubectl("get", "mzs"), thirdVersion, string(api.PhaseApplied), "READY")
	s.kubectl("wait", "mzs/"+s.Name, "--for=condition=UpToDate", "--timeout=1m")
	s.mentions(s.kubectl("get", "events", "--field-selector=involvedObject.kind="+api.Kind), "Applying", "Promoting", "Applied")
	s.writesNothing()
}

func TestPublishedManifest(t *testing.T) {
	t.Parallel()
	manifest, err := os.ReadFile(filepath.Join(shared(t).Root, "../shared/manifests/mz-kind-v26.12.yaml"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("There are no published manifests beside the project")
	}
	s := watchOver(t, shared(t), "materialize-environment", "12345678-1234-1234-1234-123456789012")
	s.must(err)
	licensed := strings.Replace(string(manifest), `license_key: ""`, "license_key: "+rig.LicenseKey(uuid.NewString()), 1)
	s.must(s.rig.Apply(t.Context(), "", licensed))
	s.awaitApplied("v26.12.0")
	s.startWriter()

	for _, version := range []string{"v26.13.0", "v26.14.0"} {
		request := uuid.NewString()
		edited := strings.Replace(licensed, ":v26.12.0", ":"+version+"\n  requestRollout: "+request, 1)
		s.must(s.rig.Apply(t.Context(), "", edited))
		s.same("Completed request", request, s.awaitApplied(version).LastCompletedRolloutRequest)
	}
	s.servedBy(1, 2, 3)
	s.awaitOnly(3)
	s.writesNothing()
}

// writesNothing expects Crossplane to leave the instance alone, and passes that are forced on it to change nothing.
func (s *subject) writesNothing() {
	s.t.Helper()
	// Longer than the function asks to be called again while anything is unfinished.
	const quiet = 20 * time.Second
	s.eventually(func() error {
		if len(s.crossplaneRequests(time.Now().Add(-quiet))) > 0 {
			return errors.New("the instance keeps Crossplane busy")
		}
		return nil
	})
	objects, status := s.objects(), s.status()
	s.reconcile()
	s.same("Objects after more passes", objects, s.objects())
	s.same("Status after more passes", status, s.status())
}

func TestUpgradeAcrossListenersSchema(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.install("v26.31.0", "authenticatorKind: Sasl")
	s.upgrade("v26.32.0")
	s.servedBy(1, 2)
	s.mentions(s.kubectl("get", "configmap", s.id.GenerationName("listeners", 2), "-o=jsonpath={.data.*}"), `"version":"26.32.0"`)
}

func TestPromotionSurvivesEnvironmentd(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		reason string
		faults environmentd.Faults
	}{
		"LostPromotion":   {"A crash before the fence needs a second promote call.", environmentd.Faults{CrashBeforeFence: true}},
		"CrashAfterFence": {"A crash after the fence still boots as the leader.", environmentd.Faults{CrashAfterFence: true}},
		"DDLRestart":      {"A restart while catching up only delays the rollout.", environmentd.Faults{DDLRestart: true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Log(tc.reason)
			s := installed(t, "")
			struck := newSignal()
			s.tune(2, func(_ context.Context, c *environmentd.Container) {
				if !struck.given() {
					c.Faults = tc.faults
				}
				struck.give()
			})
			s.upgrade(secondVersion)
			s.servedBy(1, 2)
		})
	}
}

func TestFrontEndsThroughRollout(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.awaitOnly(1)
	balancerd := func(path string) string {
		return s.kubectl("get", "deployment", s.id.Name("balancerd"), "-o=jsonpath={"+path+"}")
	}
	const image = ".spec.template.spec.containers[0].image"
	before := s.identities()

	release := s.holdUpgrade(api.PhasePromoting)
	s.patch("spec: {balancerdReplicas: 3}")
	s.kubectl("wait", "deployment", s.id.Name("balancerd"), "--for=jsonpath={.status.readyReplicas}=3", "--timeout="+rig.Patience.String())
	s.same("balancerd's image while nothing leads", "materialize/balancerd:"+firstVersion, balancerd(image))

	release()
	s.awaitApplied(secondVersion)
	s.awaitField("deployment/"+s.id.Name("balancerd"), image, "materialize/balancerd:"+secondVersion)
	s.awaitOnly(2)
	after := s.identities()
	for _, kind := range []string{"Deployment/", "Service/"} {
		for _, part := range []string{"balancerd", "console"} {
			if key := kind + s.id.Name(part); before[key] == "" || before[key] != after[key] {
				t.Errorf("%s was %q and is %q", key, before[key], after[key])
			}
		}
	}
	s.servedBy(1, 2)
}
