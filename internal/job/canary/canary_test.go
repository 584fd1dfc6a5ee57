package canary

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/go-cmp/cmp"
)

const (
	account     = "mz@project.iam.gserviceaccount.com"
	credentials = `{"AccessKeyId":"id","SecretAccessKey":"hunter2","access_token":"hunter2"}`
)

// cloud plays the Pod Identity agent and GKE's metadata server.
type cloud struct {
	email, answer string
	// refusals is how many requests for credentials get this status first.
	refusals, status int
}

func (c cloud) handler(requests *atomic.Int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "pod-token" && r.Header.Get("Metadata-Flavor") != "Google":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/default/email"):
			_, _ = io.WriteString(w, c.email)
		case requests.Add(1) <= int64(c.refusals):
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, credentials, c.status)
		default:
			_, _ = io.WriteString(w, c.answer)
		}
	}
}

func TestRun(t *testing.T) {
	cases := map[string]struct {
		reason       string
		args         string
		cloud        cloud
		notInjected  bool
		want         string
		wantRequests int64
	}{
		"EKS": {
			reason: "The agent takes the pod's token and gives credentials.",
			args:   "eks", cloud: cloud{answer: credentials}, wantRequests: 1,
		},
		"EKSLate": {
			reason: "A binding that is slow to spread is waited for.",
			args:   "eks", cloud: cloud{answer: credentials, refusals: 1, status: 400}, wantRequests: 2,
		},
		"EKSNotInjected": {
			reason: "Only a new pod can help, so the canary does not wait.",
			args:   "eks --timeout=1h", notInjected: true, want: errNotInjected.Error(),
		},
		"EKSRefused": {
			reason: "A refusal is named by its status and never by its body.",
			args:   "eks --timeout=0s", cloud: cloud{refusals: 1, status: 403}, wantRequests: 1,
			want: "the Pod Identity agent gives no credentials: http://MOCK/v1/credentials answers with status 403",
		},
		"EKSRedirected": {
			reason: "The pod's token goes nowhere else.",
			args:   "eks --timeout=0s", cloud: cloud{answer: credentials, refusals: 1, status: 302}, wantRequests: 1,
			want: "the Pod Identity agent gives no credentials: http://MOCK/v1/credentials answers with status 302",
		},
		"EKSEmpty": {
			reason: "Status 200 alone proves nothing.",
			args:   "eks --timeout=0s", cloud: cloud{answer: "{}"}, wantRequests: 1,
			want: "the Pod Identity agent's answer holds no credentials",
		},
		"GKE": {
			reason: "The pod is the expected account and gets a token.",
			args:   "gke --service-account=" + account, cloud: cloud{email: account, answer: credentials}, wantRequests: 1,
		},
		"GKEOtherAccount": {
			reason: "The node's own token is not the instance's.",
			args:   "gke --timeout=0s --service-account=" + account, cloud: cloud{email: "node@x", answer: credentials},
			want: fmt.Sprintf(`the pod runs as "node@x", not as %q`, account),
		},
		"GKEEmpty": {
			reason: "Status 200 alone proves nothing.",
			args:   "gke --timeout=0s --service-account=" + account, cloud: cloud{email: account, answer: "hunter2"}, wantRequests: 1,
			want: "the metadata server's answer holds no token",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			mock := httptest.NewServer(tc.cloud.handler(&requests))
			defer mock.Close()
			host := mock.Listener.Addr().String()
			token := filepath.Join(t.TempDir(), "token")
			if err := os.WriteFile(token, []byte("pod-token\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			if tc.notInjected {
				token = ""
			}
			t.Setenv("GCE_METADATA_HOST", host)
			t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", mock.URL+"/v1/credentials")
			t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", token)

			var cmd Command
			if _, err := kong.Must(&cmd).Parse(strings.Fields(tc.args)); err != nil {
				t.Fatal(err)
			}
			if cmd.GKE.MetadataHost != host || !strings.HasPrefix(cmd.EKS.CredentialsURI, mock.URL+"/") {
				t.Fatalf("not run, since it would reach past the mock: %+v", cmd)
			}
			got := ""
			if err := cmd.Run(t.Context()); err != nil {
				got = strings.ReplaceAll(err.Error(), host, "MOCK")
			}
			if diff := cmp.Diff([]any{tc.want, tc.wantRequests}, []any{got, requests.Load()}); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
		})
	}
}
