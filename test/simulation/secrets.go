package simulation

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// syncedName is the backend Secret that a provider writes.
const syncedName = "synced"

var (
	provider = &api.SecretProvider{Provider: "aws", Keys: map[string]string{
		api.SecretKeyMetadataURL: "metadata", api.SecretKeyPersistURL: "persist", api.SecretKeyLicense: "license", api.SecretKeyPassword: "password",
	}}
	syncedSecret = func() *secret {
		s := newSecret(home, "", func(map[string]string) {})
		o := wire.Object{Struct: s.resources[0].GetResource()}
		o.SetText(syncedName, "metadata", "name")
		o.SetText("true", "metadata", "labels", "secrets-store.csi.k8s.io/managed")
		return s
	}()
)

// backendSecret returns the backend Secret of a name.
func (w *world) backendSecret(name string) *secret {
	switch {
	case name == secretName:
		return w.secret
	case w.synced:
		return syncedSecret
	}
	return missingSecret
}

// runSecretsDriver writes the Secret once a pod mounts the class, and deletes it with that pod's owner.
func (w *world) runSecretsDriver() {
	held := slices.ContainsFunc(w.all("Deployment"), isSecretSync)
	switch {
	case w.synced && !held:
		w.logf("the provider's Secret is deleted")
		w.synced = false
	case !w.synced && held && len(w.all("SecretProviderClass")) > 0 && !w.mishaps.cloudStalled:
		w.logf("the provider writes its Secret")
		w.count(Gates, secretSynced)
		w.synced, w.past.synced = true, true
	}
}

func isSecretSync(o *object) bool { return strings.Contains(o.name, "-secret-sync-") }

func isPin(key string) bool { return strings.HasSuffix(key, "-backend-pin") }

// pins reports whether it is stored where generation n's backends are.
func (w *world) pins(n int64) bool {
	return slices.ContainsFunc(w.all("Secret"), func(o *object) bool {
		return isPin(o.key) && o.applied.Text("data", strconv.FormatInt(n, 10)) != ""
	})
}

func isPassword(o *object) bool {
	return o.kind == "Secret" && strings.Contains(o.name, "-system-password")
}

func isLivePassword(o *object) bool { return isPassword(o) && !o.dying }

func (w *world) passwords() []*object {
	return slices.DeleteFunc(w.all("Secret"), func(o *object) bool { return !isPassword(o) })
}

// passwordLost reports whether somebody else has removed the password and its copy.
func (w *world) passwordLost() bool { return w.past.password != "" && len(w.passwords()) == 0 }

// checkPassword judges a write to the generated password or its copy.
func (w *world) checkPassword(before, after *object) {
	value := after.applied.Text("data", api.SecretKeyPassword)
	switch {
	case value != w.past.password && w.past.passwordKnown && !w.passwordUntraceable(after):
		w.violate(PasswordStays, "%s is written with another password", after.key)
	case value != w.past.password:
		w.count(Gates, passwordMade)
		w.past.passwordKnown = false
		plain, _ := base64.StdEncoding.DecodeString(value)
		w.past.password, w.past.traces = value, slices.Concat(w.past.traces, tracesOf(string(plain)))
	case before == nil && w.past.deleted[after.key]:
		w.count(Gates, passwordMended)
	}
}

// passwordUntraceable reports whether a password that nothing has used was deleted, or is still to come from an
// old backup, and the restore has lost the status that named it.
func (w *world) passwordUntraceable(first *object) bool {
	return w.past.restored && (w.past.deleted[first.key] || w.past.rewound) && len(w.passwords()) == 1 &&
		!slices.ContainsFunc(w.all("StatefulSet"), func(set *object) bool { return shapeOf(set).generatedPassword })
}

// checkSecrets judges a new StatefulSet.
func (w *world) checkSecrets(set *object) {
	s := shapeOf(set)
	if s.backendSecret == syncedName && !w.past.synced {
		w.violate(ControlsHold, "%s is created before the provider has written its Secret", set.key)
	}
	if s.generatedPassword && w.past.password == "" {
		w.violate(ControlsHold, "%s is created before its password is stored", set.key)
	}
}
