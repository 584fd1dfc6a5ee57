// Package manifests embeds what a cluster needs beside the Function, so that
// programs check against the very files that are installed.
package manifests

import _ "embed"

// RBAC is the ClusterRole that Crossplane needs, as YAML.
//
//go:embed rbac.yaml
var RBAC []byte
