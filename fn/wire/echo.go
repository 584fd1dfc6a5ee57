package wire

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// Echo returns a copy of an observed object that, when applied, changes nothing.
// It keeps the resourceVersion, so a stale copy conflicts and reverts nothing.
func (o Object) Echo() Object {
	echo := Object{&structpb.Struct{}}
	for name, v := range o.Struct.GetFields() {
		if name != "metadata" && name != "status" {
			echo.Set(proto.CloneOf(v), name)
		}
	}
	for _, name := range []string{"name", "namespace", "labels", "annotations", "resourceVersion"} {
		if v := o.Get("metadata", name); v != nil {
			echo.Set(proto.CloneOf(v), "metadata", name)
		}
	}
	echo.At("metadata", "annotations").Delete("deployment.kubernetes.io/revision", "kubectl.kubernetes.io/last-applied-configuration")
	if o.Kind() == "Job" {
		// The API server generates these. If we came to own them, our next
		// ordinary apply would remove them and be refused for ever.
		echo.At("spec").Delete("selector")
		echo.At("spec", "template", "metadata", "labels").Delete("controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name")
	}
	return echo
}

// madeUpVersion is older than any object in a cluster.
const madeUpVersion = "1"

// OnlyOver makes applying o conditional: it succeeds only while observed is
// current or, when that is absent, only by creating the object.
func (o Object) OnlyOver(observed Object) {
	version := observed.Text("metadata", "resourceVersion")
	if !observed.Exists() {
		version = madeUpVersion
	}
	if version != "" {
		o.SetText(version, "metadata", "resourceVersion")
	}
}
