package api

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Name returns the name of one of the instance's objects.
func (id Identity) Name(part string) string {
	return "mz" + id.ResourceID + "-" + part
}

// GenerationName returns the name of one of generation n's objects.
func (id Identity) GenerationName(part string, n int64) string {
	return id.Name(part) + "-" + strconv.FormatInt(n, 10)
}

// PublicService returns the name of the Service that selects the leader.
func (id Identity) PublicService() string { return id.Name("environmentd") }

// Environmentd returns the name of generation n's StatefulSet and Service, which
// is also its pod's LabelName. Generation 0 never exists, so it selects nobody.
func (id Identity) Environmentd(n int64) string { return id.GenerationName("environmentd", n) }

// Pod returns the name of generation n's pod.
func (id Identity) Pod(n int64) string { return id.Environmentd(n) + "-0" }

// Snapshot returns the name of the ConfigMap that holds generation n's objects.
func (id Identity) Snapshot(n int64) string { return id.GenerationName("snapshot", n) }

// PersistPubsub returns the name of the Service through which generation n's clusterd hear of writes.
func (id Identity) PersistPubsub(n int64) string { return id.GenerationName("persist-pubsub", n) }

// Listeners returns the name of the ConfigMap with generation n's ListenersKey.
func (id Identity) Listeners(n int64) string { return id.GenerationName("listeners", n) }

// ListenersKey is environmentd's configuration of its listeners.
const ListenersKey = "listeners.json"

// Handoff returns the name of the Jobs' ServiceAccount, Role and RoleBinding. Each handoff Job's name begins with it.
func (id Identity) Handoff() string { return id.Name("handoff") }

// Setup returns what each setup Job's name begins with.
func (id Identity) Setup() string { return id.Name("setup") }

// BackendPin returns the name of the Secret that remembers where the backends are.
func (id Identity) BackendPin() string { return id.Name("backend-pin") }

var generationName = regexp.MustCompile(`^mz([a-z0-9]{10})-(?:environmentd|persist-pubsub|listeners|snapshot|handoff|check)-([0-9]{1,15})(?:-.+)?$`)

// ParseGenerationName returns the instance and the generation that an object's
// name, or a selector's value, belongs to. It returns 0 for any other name.
func ParseGenerationName(name string) (resourceID string, n int64) {
	match := generationName.FindStringSubmatch(name)
	if match == nil {
		return "", 0
	}
	n, _ = strconv.ParseInt(match[2], 10, 64) // Fifteen digits always fit.
	return match[1], n
}

// maxGeneration keeps every name within 63 characters.
const maxGeneration = 999_999_999

// GenerationIn returns the generation that an annotation names, or 0 when it is not set or is wrong.
func GenerationIn(annotations map[string]string, key string) (int64, error) {
	text, set := annotations[key]
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if set && (err != nil || n < 0 || n > maxGeneration) {
		return 0, fmt.Errorf("must be a generation number, up to %d", maxGeneration)
	}
	return n, nil
}
