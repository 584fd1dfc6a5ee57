package simulation

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
)

// tracesOf returns what a secret would leave: itself, its encoding or its digest.
func tracesOf(value string) []string {
	sum := sha256.Sum256([]byte(value))
	return []string{value, base64.RawStdEncoding.EncodeToString([]byte(value)), hex.EncodeToString(sum[:5])}
}

var backendTraces = func() []string {
	found := []string{confidential}
	for _, value := range secretData(home) {
		found = append(found, tracesOf(value)[1:]...) // Each value contains the first.
	}
	return found
}()

func (w *world) checkNoSecret(where, content string) {
	for _, trace := range w.past.traces {
		if strings.Contains(content, trace) {
			w.violate(SecretsStayInSecrets, "%s holds a trace of a secret", where)
		}
	}
}

func (w *world) checkNoSecretIn(where string, v *structpb.Value) {
	if !w.rehearsed {
		eachText(v, func(content string) { w.checkNoSecret(where, content) })
	}
}
