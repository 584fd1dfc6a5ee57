package rig

import (
	"encoding/json"
	"errors"
	"io"
	"os"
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
	Time time.Time `json:"stageTimestamp"`
	Verb string    `json:"verb"`
	User struct {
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

// Requests returns the finished requests for one namespace's objects, oldest first, from the audit log.
func (r *Rig) Requests(namespace string) ([]Request, error) {
	log, err := os.Open(r.path(auditLog))
	if err != nil {
		return nil, err
	}
	defer log.Close() //nolint:errcheck // It is only read.
	var requests []Request
	for decoder := json.NewDecoder(log); ; {
		var request Request
		err := decoder.Decode(&request)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // The last line may be half written.
			return requests, nil
		case err != nil:
			return nil, err
		case request.Object.Namespace == namespace:
			requests = append(requests, request)
		}
	}
}
