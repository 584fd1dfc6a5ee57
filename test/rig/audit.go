package rig

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"sync"
	"time"
)

// CrossplaneUser is the user in Crossplane's requests.
const CrossplaneUser = "system:serviceaccount:" + CrossplaneNamespace + ":" + crossplaneAccount

const (
	auditLog    = "audit.log"
	auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
rules:
- level: Metadata
  userGroups: ["system:serviceaccounts"]
`
)

// A Request is one call that a ServiceAccount, such as Crossplane's or a Job's, made to the API server.
type Request struct {
	// Time is when it was answered.
	Time     time.Time `json:"stageTimestamp"`
	Received time.Time `json:"requestReceivedTimestamp"`
	Verb     string    `json:"verb"`
	User     struct {
		Name string `json:"username"`
	} `json:"user"`
	Object struct {
		Namespace   string `json:"namespace"`
		Resource    string `json:"resource"`
		Subresource string `json:"subresource"`
		Name        string `json:"name"`
	} `json:"objectRef"`
	Response struct {
		Code int `json:"code"`
	} `json:"responseStatus"`
}

// audit is as much of the audit log as has been read.
type audit struct {
	mu          sync.Mutex
	read        int64
	byNamespace map[string][]Request
}

// Requests returns the finished requests for one namespace's objects, oldest first.
func (r *Rig) Requests(namespace string) ([]Request, error) {
	log, err := os.Open(r.path(auditLog))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	a := &r.audit
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byNamespace == nil {
		a.byNamespace = map[string][]Request{}
	}
	for lines := bufio.NewReader(io.NewSectionReader(log, a.read, math.MaxInt64)); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // A line that is half written is left for the next call.
			return slices.Clone(a.byNamespace[namespace]), nil
		}
		var request Request
		if err := errors.Join(err, json.Unmarshal(line, &request)); err != nil {
			return nil, err
		}
		a.read += int64(len(line))
		a.byNamespace[request.Object.Namespace] = append(a.byNamespace[request.Object.Namespace], request)
	}
}
