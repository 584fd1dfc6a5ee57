package canary

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
)

// errNotInjected is final: EKS changes a pod only as it is created.
var errNotInjected = errors.New("EKS did not inject Pod Identity into this pod")

// PodIdentity is what EKS injects into a pod whose account has an association.
type PodIdentity struct {
	CredentialsURI string `env:"AWS_CONTAINER_CREDENTIALS_FULL_URI"     help:"The Pod Identity agent."`
	TokenFile      string `env:"AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE" help:"The token for that agent."`
}

// check has the agent assume the role, which also proves the role's trust policy.
func (p PodIdentity) check(ctx context.Context) error {
	if p.CredentialsURI == "" || p.TokenFile == "" {
		return errNotInjected
	}
	token, err := os.ReadFile(p.TokenFile)
	if err != nil {
		return fmt.Errorf("cannot read the Pod Identity token: %w", err)
	}
	answer, err := get(ctx, p.CredentialsURI, "Authorization", strings.TrimSpace(string(token)))
	if err != nil {
		return fmt.Errorf("the Pod Identity agent gives no credentials: %w", err)
	}
	var credentials struct {
		AccessKeyID     string `json:"AccessKeyId"`
		SecretAccessKey string `json:"SecretAccessKey"`
	}
	if json.Unmarshal(answer, &credentials) != nil || credentials.AccessKeyID == "" || credentials.SecretAccessKey == "" {
		return errors.New("the Pod Identity agent's answer holds no credentials")
	}
	return nil
}
