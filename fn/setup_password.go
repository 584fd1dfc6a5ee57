package fn

import (
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/rollout"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// password is the generated password of mz_system, in the Secret that pods read
// and in a copy to repair that from.
//
// Both are immutable and applied only over the version seen, so no pass can
// replace one. A value is made up only for the first, and the copy is made only
// from a stored value, so passes that race cannot give them different ones.
type password struct {
	first, second wire.Object
	// value is empty when no Secret is to be written.
	value string
}

func (p *pass) readPassword() {
	if !p.xr.stored() {
		return // A rendering holds no Secret.
	}
	first, second := p.in.PasswordSecrets()
	wanted := !p.frozen && p.xr.Spec.GenerateSystemPassword
	inUse := slices.ContainsFunc(p.xr.record().Generations(), func(g api.Generation) bool { return g.PasswordSecret == first })
	// The first is in the refs before it exists, but the copy only afterwards.
	generated := inUse || p.xr.Status.SystemPasswordSecretName == first ||
		slices.ContainsFunc(p.xr.refs(), func(ref wire.Object) bool { return ref.Text("name") == second })
	if !wanted && !generated && !p.objects.exists(wire.Key("Secret", first)) {
		return
	}

	pw := &p.password
	pw.first, pw.second = p.secret(first), p.secret(second)
	value, _ := secretValue(pw.first, api.SecretKeyPassword)
	copied, _ := secretValue(pw.second, api.SecretKeyPassword)
	switch {
	case value != "":
		pw.value = value
	case copied != "":
		pw.value = copied
	case !generated && wanted && !pw.first.Exists() && !pw.second.Exists():
		pw.value = rand.Text()
	}
	if value != "" || copied != "" || generated && (wanted || inUse) {
		p.status.SystemPasswordSecretName = first
	}

	switch {
	case value != "" && copied != "" && value != copied:
		p.warn(fmt.Sprintf("Secrets %q and %q hold different passwords, and pods use the first. Delete the wrong one; it comes back from the other.", first, second))
	case !wanted && !inUse, value != "" && copied != "":
	case !wanted && pw.value == "":
		// A refusal would hold back the rollout that does without it.
		p.warn(fmt.Sprintf("Secret %q and its copy are gone, so a generation that uses them cannot restart.", first))
	case pw.first.Exists() && value == "", pw.second.Exists() && copied == "":
		p.refuse(api.ReasonSecretKeyMissing, "Secret %q or %q has no value for the key %q. Add it, or delete that Secret.", first, second, api.SecretKeyPassword)
	case pw.value == "":
		p.refuse(api.ReasonSecretMissing, "Secret %q and its copy are gone, and with them the generated password of mz_system. Restore one, or create that Secret with a password under the key %q.",
			first, api.SecretKeyPassword)
	default:
		p.gate(rollout.Waiting(api.ReasonPreparing, "Storing the password of mz_system in Secret %q.", first))
	}
}

// composePassword takes nothing from the spec, so that no input can remove the password.
func (p *pass) composePassword() {
	pw := &p.password
	first, second := p.in.PasswordSecrets()
	if pw.value != "" {
		p.keepPassword(first, pw.first)
	}
	if pw.value != "" && (pw.first.Exists() || pw.second.Exists()) {
		p.keepPassword(second, pw.second)
	}
}

func (p *pass) keepPassword(name string, stored wire.Object) {
	value := p.password.value
	if stored.Exists() {
		value, _ = secretValue(stored, api.SecretKeyPassword)
	}
	if controller := stored.Controller(); value != "" && (controller == "" || controller == string(p.xr.UID)) {
		p.onlyOver(p.put(p.in.PasswordSecret(name, value)), stored)
	}
}
