package api

import (
	"regexp"
	"strconv"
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
