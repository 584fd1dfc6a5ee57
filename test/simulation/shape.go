package simulation

import (
	"strings"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// A shape is what edits change in a generation, read either from a spec or from a StatefulSet.
type shape struct {
	image, mark, backendSecret, file string
	cloudRole, generatedPassword     bool
}

func (m *manifest) shape() shape {
	s := shape{
		image: m.spec.EnvironmentdImageRef, backendSecret: m.spec.BackendSecretName, cloudRole: m.spec.CloudIdentity != nil,
		generatedPassword: m.spec.GenerateSystemPassword && m.spec.AuthenticatorKind == api.AuthenticatorPassword,
	}
	for _, variable := range m.spec.EnvironmentdExtraEnv {
		s.mark = variable.Value
	}
	if pod := m.spec.Environmentd; pod != nil {
		for s.file = range pod.Files {
			break
		}
	}
	return s
}

func shapeOf(set *object) shape {
	container := set.container()
	variable := func(name string) wire.Object { return container.Item("name", name, "env") }
	return shape{
		image: container.Text("image"), mark: variable("MARK").Text("value"),
		backendSecret:     variable("MZ_METADATA_BACKEND_URL").Text("valueFrom", "secretKeyRef", "name"),
		file:              container.Item("name", "inline-files", "volumeMounts").Text("mountPath"),
		cloudRole:         set.account() != name,
		generatedPassword: strings.HasSuffix(variable("MZ_EXTERNAL_LOGIN_PASSWORD_MZ_SYSTEM").Text("valueFrom", "secretKeyRef", "name"), "-system-password"),
	}
}

func (m *manifest) runsIn(set *object) bool { return m.shape() == shapeOf(set) }

// needs reports whether a StatefulSet's pod could not start again without an instance-wide object.
func (o *object) needs(other *object) bool {
	switch other.kind {
	case "ServiceAccount":
		return o.account() == other.name
	case associationKind:
		return o.account() == other.applied.Text("spec", "serviceAccount")
	case "ConfigMap":
		for _, volume := range o.applied.Items("spec", "template", "spec", "volumes") {
			if volume.Text("configMap", "name") == other.name {
				return true
			}
		}
	}
	return isSecretSync(other) && shapeOf(o).backendSecret == syncedName
}
