package fn

import (
	"strings"

	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/fn/wire"
)

// holdEarlierFiles keeps a front end's inline files until its update has finished.
// If the new pods never start, the old ones must still be able to.
func (p *pass) holdEarlierFiles(deployment wire.Object) {
	status := deployment.At("status")
	updating := status.Int("observedGeneration") < deployment.Int("metadata", "generation") || status.Int("updatedReplicas") < status.Int("replicas")
	mounted := deployment.Item("name", compose.FilesVolume, "spec", "template", "spec", "volumes").Text("configMap", "name")
	if !updating && mounted == "" {
		return
	}
	prefix := compose.FilesPrefix(deployment.Name())
	p.holdWhere(func(o wire.Object) bool {
		return o.Kind() == "ConfigMap" && strings.HasPrefix(o.Name(), prefix) && (updating || o.Name() == mounted)
	})
}
