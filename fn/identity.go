package fn

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// resolveIdentity settles what names the instance. It follows the input until a
// generation exists, and from then on the input must follow it.
func (p *pass) resolveIdentity(origins map[int64]*api.Origin) {
	record := p.xr.record()
	switch {
	case record.Highest > 0:
		p.in.Identity = record.Identity
	case len(origins) > 0:
		p.in.Identity = origins[slices.Max(slices.Collect(maps.Keys(origins)))].Identity
	case p.frozen:
		p.in.Identity = record.Identity
		p.in.Identity.ResourceID = cmp.Or(record.Identity.ResourceID, p.derivedResourceID())
	default:
		p.in.Identity = api.Identity{ResourceID: cmp.Or(p.xr.Spec.ResourceID, p.derivedResourceID())}
		if p.backend.usable {
			p.in.Identity.EnvironmentID = cmp.Or(p.xr.Spec.EnvironmentID.Canonical(), p.backend.license.EnvironmentID, p.derivedEnvironmentID())
			operator := &p.in.Settings.Operator
			p.in.Identity.Cloud, p.in.Identity.Region = operator.CloudProvider.Type, operator.CloudProvider.Region
			p.in.Identity.Ports = operator.Args.EnvironmentdPorts()
		}
	}
	if !p.frozen && p.in.Identity.EnvironmentID != "" {
		p.checkIdentity()
	}
}

// The derived ids must never change: a rebuild from Git finds its data by them.
func (p *pass) derivedResourceID() string {
	const alphabet, length = "abcdefghijklmnopqrstuvwxyz0123456789", 10
	sum := sha256.Sum256([]byte(p.xr.Namespace + "/" + p.xr.Name))
	id := make([]byte, length)
	for i := range id {
		id[i] = alphabet[int(sum[i])%len(alphabet)]
	}
	return string(id)
}

func (p *pass) derivedEnvironmentID() string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(api.Group+"/"+p.xr.Namespace+"/"+p.xr.Name)).String()
}

func (p *pass) checkIdentity() {
	id := p.in.Identity
	operator := &p.in.Settings.Operator
	for _, part := range []struct{ path, asked, recorded string }{
		{"spec.resourceId", p.xr.Spec.ResourceID, id.ResourceID},
		{"spec.environmentId", p.xr.Spec.EnvironmentID.Canonical(), id.EnvironmentID},
		{"The setting operator.cloudProvider.type", operator.CloudProvider.Type, id.Cloud},
		{"The setting operator.cloudProvider.region", operator.CloudProvider.Region, id.Region},
	} {
		if part.asked != "" && part.asked != part.recorded {
			p.freeze(api.ReasonIdentityChanged, "%s is %q, but this instance's data is stored under %q, which cannot change. Set it back.", part.path, part.asked, part.recorded)
		}
	}
	if operator.Args.EnvironmentdPorts() != id.Ports {
		p.warn("The settings of environmentd's ports apply to new instances only. This one keeps its own, since its Service spans generations.")
	}
	if audience := p.backend.license.EnvironmentID; audience != "" && audience != id.EnvironmentID {
		p.refuse(api.ReasonLicenseMismatch, "The licence key in Secret %q is for environment %s, and this instance is %s. Use a key for this one.",
			p.xr.Spec.BackendSecretName, audience, id.EnvironmentID)
	}
}

// claimEnvironmentID keeps a newcomer from starting on another instance's
// catalog. The claim is a label on the public Service. Two newcomers cannot both
// win, because each waits to see its own claim in the cache that would show the
// other's. An instance that has started never looks, so it cannot be disturbed.
func (p *pass) claimEnvironmentID() {
	id := p.in.Identity
	if p.xr.record().Highest > 0 || id.EnvironmentID == "" {
		return
	}
	var own, rival wire.Object
	for _, claim := range p.required.labelled("v1", "Service", "", api.LabelEnvironmentID, id.EnvironmentID) {
		switch {
		case claim.Text("metadata", "namespace") == p.xr.Namespace && claim.Label(api.LabelOrganizationName) == p.xr.Name:
			own = claim
		case !rival.Exists() || claimOrder(claim) < claimOrder(rival):
			rival = claim
		}
	}
	switch {
	case rival.Exists():
		p.refuse(api.ReasonDuplicateEnvironmentID, "Materialize %s/%s already has the environment id %s. Give this one its own spec.environmentId, and a licence key that fits it.",
			rival.Text("metadata", "namespace"), rival.Label(api.LabelOrganizationName), id.EnvironmentID)
		p.yieldsClaim = !own.Exists() || claimOrder(rival) < claimOrder(own)
	case p.xr.stored() && (!own.Exists() || own.Dying() || id != p.xr.record().Identity):
		p.gate(rollout.Waiting(api.ReasonPreparing, "Claiming the environment id %s.", id.EnvironmentID))
	}
}

func claimOrder(service wire.Object) string {
	return service.Text("metadata", "creationTimestamp") + "/" + service.Text("metadata", "namespace") + "/" + service.Name()
}
