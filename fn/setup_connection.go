package fn

import (
	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// composeConnection emits the Secret that tells applications where the serving generation is.
func (p *pass) composeConnection() {
	name := p.in.Spec.ConnectionSecretName
	if name == "" {
		return
	}
	// Crossplane would take over any Secret that has no controller, and delete it with the instance.
	stored := p.secret(name)
	restored := stored.Controller() == "" && stored.Label(api.LabelOrganizationName) == p.xr.Name && stored.Annotation(wire.AnnotationKey) == stored.Key()
	if stored.Exists() && !restored && (stored.Controller() == "" || stored.Controller() != string(p.xr.UID)) {
		p.noteTrouble(rollout.Blocked(api.ReasonSecretTaken, "Secret %q, named in spec.connectionSecretName, is not this instance's, so it is left alone. Choose another name.", name))
		return
	}
	if p.record.Serving == nil {
		return
	}
	var authority string
	if certificate := p.in.EntranceCertificate(*p.record.Serving); certificate != "" {
		source := p.secret(certificate)
		if !source.Exists() {
			// Until it is issued, clients could not tell a private authority from a public one.
			p.hold("Secret/" + name)
			return
		}
		authority, _ = secretValue(source, "ca.crt")
	}
	p.onlyOver(p.put(p.in.ConnectionSecret(*p.record.Serving, authority)), stored)
}
