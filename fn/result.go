package fn

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// The SDK's response package would do what this file does, but it links in
// controller-runtime and every Kubernetes API, which each Job would then load.

// responseTo returns a response that passes on what earlier steps have made.
func responseTo(req *fnv1.RunFunctionRequest, ttl time.Duration) *fnv1.RunFunctionResponse {
	return &fnv1.RunFunctionResponse{
		Meta:    &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag(), Ttl: durationpb.New(ttl)},
		Desired: req.GetDesired(),
		Context: req.GetContext(),
	}
}

// fatal stops the pipeline, and so leaves every object as it is.
func fatal(req *fnv1.RunFunctionRequest, err error) *fnv1.RunFunctionResponse {
	rsp := responseTo(req, ttlWaiting)
	rsp.Results = []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Message: err.Error()}}
	return rsp
}

func addEvent(rsp *fnv1.RunFunctionResponse, severity fnv1.Severity, reason api.Reason, message string) {
	rsp.Results = append(rsp.Results, &fnv1.Result{Severity: severity, Reason: new(string(reason)), Message: message})
}

var conditionStatuses = map[metav1.ConditionStatus]fnv1.Status{
	metav1.ConditionTrue:    fnv1.Status_STATUS_CONDITION_TRUE,
	metav1.ConditionFalse:   fnv1.Status_STATUS_CONDITION_FALSE,
	metav1.ConditionUnknown: fnv1.Status_STATUS_CONDITION_UNKNOWN,
}

func setConditions(rsp *fnv1.RunFunctionResponse, conditions ...metav1.Condition) {
	for _, c := range conditions {
		rsp.Conditions = append(rsp.Conditions, &fnv1.Condition{Type: c.Type, Status: conditionStatuses[c.Status], Reason: c.Reason, Message: &c.Message})
	}
}
