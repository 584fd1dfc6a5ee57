package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	vtstructpb "github.com/planetscale/vtprotobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// maxChanges keeps status readable.
const maxChanges = 20

// Diff names what differs between two renderings of a generation. Of values it
// gives only images, since an argument or a variable may hold a credential.
func Diff(from, to []wire.Object) []string {
	var d differ
	d.members("", byName(from), byName(to))
	if extra := len(d) - maxChanges; extra > 0 {
		return append(d[:maxChanges], fmt.Sprintf("and %d more", extra))
	}
	return d
}

type (
	differ  []string
	members = map[string]*structpb.Value
)

func byName(objects []wire.Object) members {
	named := members{}
	for _, o := range objects {
		named[o.Kind()+" "+o.Name()+":"] = structpb.NewStructValue(o.Struct)
	}
	return named
}

func (d *differ) members(path string, from, to members) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.value(join(path, name), from[name], to[name])
	}
}

func join(path, name string) string {
	switch {
	case path == "" || strings.HasPrefix(name, "["):
		return path + name
	case strings.HasSuffix(path, ":"):
		return path + " " + name
	}
	return path + "." + name
}

func (d *differ) value(path string, from, to *structpb.Value) {
	if (*vtstructpb.Value)(from).EqualVT((*vtstructpb.Value)(to)) {
		return
	}
	if from.GetStructValue() != nil && to.GetStructValue() != nil {
		d.members(path, from.GetStructValue().GetFields(), to.GetStructValue().GetFields())
		return
	}
	before := len(*d)
	if a, b := keyed(from), keyed(to); a != nil && b != nil {
		d.members(path, a, b)
	}
	if len(*d) == before {
		*d = append(*d, strings.Replace(path, "spec.template.spec.", "", 1)+" "+change(path, from, to))
	}
}

func change(path string, from, to *structpb.Value) string {
	switch {
	case from == nil:
		return "is added"
	case to == nil:
		return "is removed"
	case strings.HasSuffix(path, "].image"):
		return fmt.Sprintf("changes from %s to %s", from.GetStringValue(), to.GetStringValue())
	}
	return "changes"
}

// keyed returns a list's items by their names or flags, or nil when it has none.
func keyed(list *structpb.Value) members {
	var items members
	for _, item := range list.GetListValue().GetValues() {
		name := item.GetStructValue().GetFields()["name"].GetStringValue()
		if arg := item.GetStringValue(); strings.HasPrefix(arg, "--") {
			name = flagName(arg)
		}
		if name == "" {
			continue
		}
		if items == nil {
			items = members{}
		}
		key := "[" + name + "]"
		if earlier := items[key].GetStringValue(); earlier != "" {
			item = structpb.NewStringValue(earlier + " " + item.GetStringValue())
		}
		items[key] = item
	}
	return items
}

func flagName(arg string) string {
	flag, value, _ := strings.Cut(arg, "=")
	if flag == "--system-parameter-default" {
		parameter, _, _ := strings.Cut(value, "=")
		return flag + "=" + parameter
	}
	return flag
}
