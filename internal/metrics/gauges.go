package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/api"
)

// The label "namespace" is the scraped pod's, so an instance's has another name.
func perInstance(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(prefix+name, help, append([]string{"instance_namespace", "instance_name"}, labels...), nil)
}

var (
	phase          = perInstance("instance_phase", "1 for the phase that the instance is in.", "phase")
	info           = perInstance("instance_info", "1 for the serving version and the reason in the instance's status.", "version", "reason")
	needsUpdate    = perInstance("instance_needs_update", "1 while what the spec asks for is not what runs.")
	serving        = perInstance("instance_serving", "1 while the Serving condition is True.")
	blocked        = perInstance("instance_blocked", "1 while something needs the instance's owner.")
	rolloutStarted = perInstance("rollout_start_timestamp_seconds", "When the rollout that is under way began.")
	licenseExpiry  = perInstance("license_expiry_timestamp_seconds", "When the instance's licence key expires.")

	gauges = []*prometheus.Desc{phase, info, needsUpdate, serving, blocked, rolloutStarted, licenseExpiry}
)

// A sample is one gauge's value. It becomes a metric only when it is scraped, which is rarer than a pass.
type sample struct {
	gauge  *prometheus.Desc
	value  float64
	labels []string
}

func samplesOf(status *api.Status) []sample {
	current := status.Phase == api.PhaseApplied || status.Phase == api.PhaseHibernated && len(status.PendingChanges) == 0
	samples := []sample{
		{gauge: phase, value: 1, labels: []string{string(status.Phase)}},
		{gauge: info, value: 1, labels: []string{status.Version, string(status.Reason)}},
		{gauge: needsUpdate, value: oneIf(!current)},
		{gauge: blocked, value: oneIf(meta.IsStatusConditionTrue(status.Conditions, api.ConditionBlocked))},
	}
	// An instance that awaits migration may well be serving, and must not page anybody.
	if !meta.IsStatusConditionPresentAndEqual(status.Conditions, api.ConditionServing, metav1.ConditionUnknown) {
		samples = append(samples, sample{gauge: serving, value: oneIf(meta.IsStatusConditionTrue(status.Conditions, api.ConditionServing))})
	}
	if record := status.Record; record != nil && record.Candidate != nil && !record.Candidate.StartedAt.IsZero() {
		samples = append(samples, sample{gauge: rolloutStarted, value: float64(record.Candidate.StartedAt.Unix())})
	}
	if expiry := status.LicenseExpiresAt; expiry != nil {
		samples = append(samples, sample{gauge: licenseExpiry, value: float64(expiry.Unix())})
	}
	return samples
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
