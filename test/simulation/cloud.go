package simulation

import (
	"github.com/function-materialize/function-materialize/api"
)

const (
	associationKind = "PodIdentityAssociation"
	// deniedRole can be bound, and yields no credentials.
	deniedRole = "arn:aws:iam::123456789012:role/denied"
)

var cloudIdentities = []*api.CloudIdentity{
	nil,
	{EKS: &api.EKSPodIdentity{ClusterName: "c", RoleArn: "arn:aws:iam::123456789012:role/a"}},
	{EKS: &api.EKSPodIdentity{ClusterName: "c", RoleArn: "arn:aws:iam::123456789012:role/b"}, SecurityGroupIDs: []string{"sg-01234567"}},
	{EKS: &api.EKSPodIdentity{ClusterName: "c", RoleArn: deniedRole}},
}

func (m *manifest) hasDeniedRole() bool {
	return m.spec.CloudIdentity != nil && m.spec.CloudIdentity.EKS.RoleArn == deniedRole
}

// runCloud plays the controller that syncs associations.
func (w *world) runCloud() {
	for _, o := range w.all(associationKind) {
		switch {
		case o.status != nil:
		case w.mishaps.cloudStalled:
			w.count(Gates, bindingStalled)
		default:
			w.update(o, func(o *object) { o.status = trueCondition("ACK.ResourceSynced") })
		}
	}
}

// runCanary leaves the Job trying while its account has no synced association.
func (w *world) runCanary(job *object) {
	for _, o := range w.all(associationKind) {
		switch {
		case o.status == nil || o.applied.Text("spec", "serviceAccount") != job.account():
		case o.applied.Text("spec", "roleARN") == deniedRole:
			w.count(Gates, canaryFailed)
			w.update(job, func(o *object) { o.status = fields{"failed": number(1)} })
		default:
			w.count(Gates, canaryPassed)
			w.past.proven[job.account()] = true
			w.update(job, func(o *object) { o.status = trueCondition("Complete") })
		}
	}
}

func (o *object) account() string {
	return o.applied.Text("spec", "template", "spec", "serviceAccountName")
}

// checkCredentials judges a new StatefulSet. Only an account with a cloud role has a name of its own.
func (w *world) checkCredentials(set *object) {
	if set.account() != name && !w.past.proven[set.account()] {
		w.violate(ControlsHold, "%s is created before a canary has proved its credentials", set.key)
	}
}
