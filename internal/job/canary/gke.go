package canary

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// WorkloadIdentity is whom a pod should be on GKE.
type WorkloadIdentity struct {
	ServiceAccount string `help:"The Google service account to expect."`
	MetadataHost   string `default:"metadata.google.internal" env:"GCE_METADATA_HOST" help:"GKE's metadata server."`
}

// check asks who the pod is first, since a pod with no binding still gets a token: its node's, or its pool's.
func (w WorkloadIdentity) check(ctx context.Context) error {
	email, err := w.get(ctx, "email")
	if err != nil {
		return fmt.Errorf("the metadata server names no account: %w", err)
	}
	if strings.TrimSpace(string(email)) != w.ServiceAccount {
		return fmt.Errorf("the pod runs as %.120q, not as %q", email, w.ServiceAccount)
	}
	answer, err := w.get(ctx, "token")
	if err != nil {
		return fmt.Errorf("the metadata server gives no token: %w", err)
	}
	var token struct {
		AccessToken string `json:"access_token"`
	}
	if json.Unmarshal(answer, &token) != nil || token.AccessToken == "" {
		return errors.New("the metadata server's answer holds no token")
	}
	return nil
}

func (w WorkloadIdentity) get(ctx context.Context, what string) ([]byte, error) {
	return get(ctx, "http://"+w.MetadataHost+"/computeMetadata/v1/instance/service-accounts/default/"+what, "Metadata-Flavor", "Google")
}
