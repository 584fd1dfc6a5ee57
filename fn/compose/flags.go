package compose

import (
	"maps"
	"slices"
	"strings"
)

// flags are a container's arguments.
type flags []string

// set adds --name=value. The kubelet would replace $(NAME) in a value with a
// variable, such as a backend URL, and reads $$ as one plain $.
func (f *flags) set(name, value string) {
	*f = append(*f, "--"+name+"="+strings.ReplaceAll(value, "$", "$$"))
}

// optional adds the flag unless its value is empty.
func (f *flags) optional(name, value string) {
	if value != "" {
		f.set(name, value)
	}
}

// toggle adds a flag that takes no value.
func (f *flags) toggle(name string, on bool) {
	if on {
		*f = append(*f, "--"+name)
	}
}

// each repeats the flag for every value.
func (f *flags) each(name string, values []string) {
	for _, value := range values {
		f.set(name, value)
	}
}

// pairs repeats the flag for every key=value, in key order.
func (f *flags) pairs(name string, pairs map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		f.set(name, key+"="+pairs[key])
	}
}

// tls adds the TLS flags that environmentd and balancerd share.
func (f *flags) tls(on bool, dir string) {
	if !on {
		f.set("tls-mode", "disable")
		return
	}
	f.set("tls-mode", "require")
	f.set("tls-cert", dir+"/tls.crt")
	f.set("tls-key", dir+"/tls.key")
}

// configSync makes environmentd or balancerd follow a file.
func (f *flags) configSync(path string) {
	f.set("config-sync-file-path", path)
	f.set("config-sync-loop-interval", "1s")
}
