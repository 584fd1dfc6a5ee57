package cluster

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig"
)

func TestDeletedObjectsComeBackUnchanged(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.setSettings("")
	s.install(firstVersion, "")
	s.awaitOnly(1)
	// With other settings, only the snapshot knows what the generation was.
	s.setSettings("environmentd: {nodeSelector: {pool: databases}}")
	s.awaitPhase(api.PhaseWaitingForApproval, api.ReasonWaitingForApproval)

	before := s.objects()
	for _, key := range []string{
		"Service/" + s.id.PublicService(), "Service/" + s.id.Environmentd(1), "ConfigMap/" + s.id.GenerationName("listeners", 1),
		"Role/" + s.Name, "Deployment/" + s.id.Name("balancerd"), "StatefulSet/" + s.id.Environmentd(1),
	} {
		s.kubectl("delete", key, "--wait=false")
		s.same(key, substance(before[key]), substance(s.awaitSuccessor(key, before[key])))
	}
	s.awaitOnly(1)
	s.servedBy(1)
}

func TestLostSnapshot(t *testing.T) {
	t.Parallel()
	s := newSubject(t, shared(t))
	s.setSettings("")
	s.install(firstVersion, "")
	runs, key := s.runs(1), "ConfigMap/"+s.id.Snapshot(1)

	snapshot := s.objects()[key]
	s.kubectl("delete", key, "--wait=false")
	s.same("A snapshot that can be rendered again", substance(snapshot), substance(s.awaitSuccessor(key, snapshot)))

	s.setSettings("environmentd: {nodeSelector: {pool: databases}}")
	s.awaitPhase(api.PhaseWaitingForApproval, api.ReasonWaitingForApproval)
	// A pass that has already read the snapshot puts it back.
	s.eventually(func() error {
		s.kubectl("delete", key, "--wait=false", "--ignore-not-found")
		if warnings := fmt.Sprint(s.status().Warnings); !strings.Contains(warnings, "snapshot") {
			return fmt.Errorf("no warning of the snapshot in %s", warnings)
		}
		return nil
	})
	s.reconcile()
	s.same("Containers", runs, s.runs(1))

	s.upgrade(secondVersion)
	s.servedBy(1, 2)
	s.awaitOnly(2)
}

func TestKubectlReplace(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	s.awaitOnly(1)
	objects, runs := s.identities(), s.runs(1)
	s.kubectl("replace", "-f", s.file(rig.Manifest(s.Name, firstVersion, "")))
	s.awaitApplied(firstVersion)
	s.reconcile()
	s.same("Objects", objects, s.identities())
	s.same("Containers", runs, s.runs(1))

	s.kubectl("replace", "-f", s.file(rig.Manifest(s.Name, secondVersion, "")))
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2)
	s.awaitOnly(2)
}

func TestRestoreWithoutStatus(t *testing.T) {
	t.Parallel()
	t.Run(string(api.PhaseApplied), func(t *testing.T) {
		t.Parallel()
		s := installed(t, "")
		before := s.upgrade(secondVersion)
		runs := s.runs(2)
		s.create(s.remove(metav1.DeletePropagationOrphan))
		s.same("Identity", before.Record.Identity, s.awaitApplied(secondVersion).Record.Identity)
		s.awaitOnly(2)
		s.same("Containers", runs, s.runs(2))
		s.servedBy(1, 2)
	})
	inEachPhase(t, func(t *testing.T, phase api.Phase) {
		t.Helper()
		t.Parallel()
		s := installed(t, "")
		identity := s.status().Record.Identity
		release := s.holdUpgrade(phase)
		s.create(s.remove(metav1.DeletePropagationOrphan))
		s.await(func(status api.Status) bool { return status.Record != nil && status.Record.Highest == 2 })
		release()
		s.same("Identity", identity, s.awaitApplied(secondVersion).Record.Identity)
		s.servedBy(1, 2)
		s.awaitOnly(2)
	})
}

func TestRestoreFromBackup(t *testing.T) {
	t.Parallel()
	for name, resourceFirst := range map[string]bool{"ResourceFirst": true, "ObjectsFirst": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := installed(t, "")
			before := s.upgrade(secondVersion)
			s.awaitOnly(2)
			backup := s.objects()
			resource := s.remove(metav1.DeletePropagationBackground)
			s.awaitGone(func(*unstructured.Unstructured) bool { return true })

			if resourceFirst {
				s.create(resource)
				s.eventually(func() error {
					mz, err := s.Get(t.Context())
					if err != nil {
						return err
					}
					if c := meta.FindStatusCondition(mz.Status.Conditions, api.ConditionBlocked); c == nil || c.Reason != string(api.ReasonRestoring) {
						return fmt.Errorf("it does not wait for its objects: %s", rig.Describe(mz))
					}
					return nil
				})
			}
			for _, o := range backup {
				if owner := metav1.GetControllerOf(o); owner != nil && owner.Kind == api.Kind {
					s.create(o)
				}
			}
			if !resourceFirst {
				s.create(resource)
			}
			s.same("Identity", before.Record.Identity, s.awaitApplied(secondVersion).Record.Identity)
			s.servedBy(1, 2)
			s.awaitOnly(2)
		})
	}
}

func TestRebuildFromGit(t *testing.T) {
	t.Parallel()
	s := installed(t, "")
	before := s.upgrade(secondVersion)
	s.remove(metav1.DeletePropagationBackground)
	s.awaitGone(func(*unstructured.Unstructured) bool { return true })

	s.apply(secondVersion, "")
	status := s.awaitBlocked(api.ReasonFenced, api.AnnotationLastKnownGeneration)
	s.same("Identity", before.Record.Identity, status.Record.Identity)
	s.awaitReady(false)

	s.annotate(api.AnnotationLastKnownGeneration, "2")
	s.awaitApplied(secondVersion)
	s.servedBy(1, 2, 3)
	s.awaitOnly(3)
}

// remove deletes the Materialize, and returns it as it last was.
func (s *subject) remove(policy metav1.DeletionPropagation) *unstructured.Unstructured {
	s.t.Helper()
	ctx := s.t.Context()
	saved, err := s.Client().Get(ctx, s.Name, metav1.GetOptions{})
	s.must(err)

	// A pass that is under way would own the orphans again.
	s.annotate("crossplane.io/paused", "true")
	s.eventually(func() error {
		mz, err := s.Get(ctx)
		if err == nil && meta.FindStatusCondition(mz.Status.Conditions, "Synced").Reason != "ReconcilePaused" {
			return fmt.Errorf("it is not paused: %s", rig.Describe(mz))
		}
		return err
	})
	s.patch("metadata: {finalizers: null}")
	s.must(s.Client().Delete(ctx, s.Name, metav1.DeleteOptions{PropagationPolicy: &policy}))
	s.eventually(func() error {
		if _, err := s.Get(ctx); !apierrors.IsNotFound(err) {
			return fmt.Errorf("it is not gone: %w", err)
		}
		return nil
	})
	return saved
}

// create restores an object as a backup tool does: without status, owners or addresses, and not over one that exists.
func (s *subject) create(saved *unstructured.Unstructured) {
	s.t.Helper()
	o := &unstructured.Unstructured{Object: substance(saved)}
	o.SetName(saved.GetName())
	o.SetNamespace(saved.GetNamespace())
	o.SetLabels(saved.GetLabels())
	o.SetAnnotations(saved.GetAnnotations())
	client, err := s.rig.Client(o)
	s.must(err)
	if _, err := client.Create(s.t.Context(), o, metav1.CreateOptions{FieldManager: "backup"}); !apierrors.IsAlreadyExists(err) {
		s.must(err)
	}
}

// substance returns an object without what the API server gives to each new one.
func substance(o *unstructured.Unstructured) map[string]any {
	fields := o.DeepCopy().Object
	delete(fields, "metadata")
	delete(fields, "status")
	if ip, _, _ := unstructured.NestedString(fields, "spec", "clusterIP"); ip != "None" {
		unstructured.RemoveNestedField(fields, "spec", "clusterIP")
		unstructured.RemoveNestedField(fields, "spec", "clusterIPs")
	}
	return fields
}

func (s *subject) awaitSuccessor(key string, old *unstructured.Unstructured) *unstructured.Unstructured {
	s.t.Helper()
	var successor *unstructured.Unstructured
	s.eventually(func() error {
		if successor = s.objects()[key]; successor == nil || successor.GetUID() == old.GetUID() {
			return fmt.Errorf("%s has not come back", key)
		}
		return nil
	})
	return successor
}
