package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/function-materialize/function-materialize/fn/wire"
)

// fieldDiff returns a line for each value that differs between two objects, with
// its path: "-" before the old one and "+" before the new.
func fieldDiff(from, to wire.Object) string {
	var b strings.Builder
	inHunks := false
	for line := range strings.Lines(string(diff.Diff("", outline(from), "", outline(to)))) {
		inHunks = inHunks || line[0] == '@'
		if inHunks && (line[0] == '-' || line[0] == '+') {
			b.WriteString(line[:1] + " " + line[1:])
		}
	}
	return b.String()
}

// outline returns an object as a line for each value.
func outline(o wire.Object) []byte {
	var l lines
	l.members("", o.Without("apiVersion").Without("kind").Struct.GetFields())
	return l
}

type lines []byte

func (l *lines) add(path, value string) {
	*l = fmt.Appendf(*l, "%s: %s\n", strings.TrimPrefix(strings.TrimPrefix(path, "."), "spec.template.spec."), value)
}

func (l *lines) members(path string, fields map[string]*structpb.Value) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if strings.ContainsAny(name, "./") {
			l.value(path+"["+name+"]", fields[name])
		} else {
			l.value(path+"."+name, fields[name])
		}
	}
}

func (l *lines) value(path string, v *structpb.Value) {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StructValue:
		if len(kind.StructValue.GetFields()) == 0 {
			l.add(path, "{}")
		}
		l.members(path, kind.StructValue.GetFields())
	case *structpb.Value_ListValue:
		for i, item := range kind.ListValue.GetValues() {
			l.item(path, i, item)
		}
	case *structpb.Value_StringValue:
		l.text(path, kind.StringValue)
	case *structpb.Value_NumberValue:
		l.add(path, strconv.FormatFloat(kind.NumberValue, 'f', -1, 64))
	case *structpb.Value_BoolValue:
		l.add(path, strconv.FormatBool(kind.BoolValue))
	default:
		l.add(path, "null")
	}
}

// item names a list's item by its place only when nothing else does, so that an insertion moves no other.
func (l *lines) item(path string, i int, v *structpb.Value) {
	switch item := (wire.Object{Struct: v.GetStructValue()}); {
	case !item.Exists():
		l.value(path, v)
	case item.Text("name") != "" && len(item.Struct.GetFields()) > 1:
		l.members(path+"["+item.Text("name")+"]", item.Without("name").Struct.GetFields())
	default:
		l.value(path+"["+strconv.Itoa(i)+"]", v)
	}
}

// text opens up a file's lines, and the JSON in a file or a flag, such as the table of replica sizes.
func (l *lines) text(path, text string) {
	inner, body := path, text
	if flag, value, _ := strings.Cut(text, "="); strings.HasPrefix(flag, "--") {
		inner, body = path+"["+flag+"]", value
	}
	if strings.HasPrefix(body, "{") {
		if v, err := wire.Parse(body); err == nil {
			l.value(inner, v)
			return
		}
	}
	if text == "" {
		text = `""`
	}
	for line := range strings.Lines(text) {
		l.add(path, strings.TrimRight(line, "\r\n"))
	}
}
