package fn

import (
	"slices"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// providerHasSynced reports whether the backend Secret can be read. Without a provider it always can.
func (p *pass) providerHasSynced() bool {
	if p.xr.Spec.BackendSecretProvider == nil {
		return true
	}
	secret := p.backend.secret
	if secret.Exists() && secret.Label(api.LabelSynced) == "" {
		p.freeze(api.ReasonSecretTaken, "Secret %q was not written by the Secrets Store CSI driver, which would overwrite it. Give spec.backendSecretName a new name, or unset spec.backendSecretProvider.", secret.Name())
	}
	return secret.Exists() && !p.frozen
}

// awaitSecretSync says what became of a Secret that the provider has not written.
func (p *pass) awaitSecretSync() {
	if p.xr.Spec.BackendSecretProvider == nil || p.backend.secret.Exists() {
		return
	}
	name := p.xr.Spec.BackendSecretName
	holder := p.in.SecretSyncName(name)
	inUse := slices.ContainsFunc(p.xr.record().Generations(), func(g api.Generation) bool { return g.BackendSecret == name })
	if !inUse && !p.olderThan(p.objects.observed[wire.Key("Deployment", holder)], cloudPatience) {
		p.gate(rollout.Waiting(api.ReasonPreparing, "Waiting until the provider has written Secret %q.", name))
		return
	}
	p.refuse(api.ReasonSecretMissing, "The provider has not written Secret %q. Check that the driver has syncSecret.enabled=true, and see the events of its pod: kubectl -n %s describe pod -l %s=%s",
		name, p.xr.Namespace, api.LabelName, holder)
}

// composeSecretSync keeps a pod mounting each provider's volume, since the
// driver's Secret is deleted with the last such pod's owner. That pod is no
// generation's, so it is there before the first and while all are stopped.
func (p *pass) composeSecretSync() {
	if !p.frozen && p.in.Spec.BackendSecretProvider != nil {
		p.useJobImage()
		for _, o := range p.in.SecretSync() {
			p.put(o)
		}
	}
	for _, g := range p.record.Generations() {
		name := p.in.SecretSyncName(g.BackendSecret)
		p.hold("SecretProviderClass/"+name, "Deployment/"+name)
	}
}
