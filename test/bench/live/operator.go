package live

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/compose"
	"github.com/function-materialize/function-materialize/input"
	"github.com/function-materialize/function-materialize/test/rig"
)

// The timers that Materialize's operator documents. Each pause is drawn anew.
const (
	operatorPoll, operatorPollSpread = 5 * time.Second, 4 * time.Second
	operatorFirstRetry               = time.Second
	operatorProbeSeconds             = 10
)

// An operator takes the steps of Materialize's operator, at its pace. The objects
// are ours, but for the readiness probe and the Services that it changes back.
type operator struct {
	*subject

	objects compose.Instance
	leader  http.Client
}

// installOperator returns once an instance serves that the function knows nothing of.
func installOperator(ctx context.Context, r *rig.Rig, namespace string) (*subject, error) {
	s, err := newSubject(ctx, r, namespace)
	settings, _, settingsErr := input.Parse([]byte("{}"))
	if err := errors.Join(err, settingsErr); err != nil {
		return nil, err
	}
	s.id = api.Identity{ResourceID: word(10), EnvironmentID: "12345678-1234-4234-8234-123456789012", Cloud: "local", Region: "kind"}
	o := &operator{
		subject: s,
		objects: compose.Instance{Name: "main", Namespace: namespace, Identity: s.id, Settings: settings, Spec: &api.Spec{BackendSecretName: rig.BackendSecret}},
		leader:  http.Client{Transport: &http.Transport{DialContext: r.Dial, DisableKeepAlives: true}, Timeout: 10 * time.Second},
	}
	s.request = o.rollOut
	if err := o.apply(ctx, o.objects.Shared(nil)...); err != nil {
		return nil, err
	}
	_, err = s.advance(ctx)
	return s, err
}

func (o *operator) rollOut(ctx context.Context, n int64) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	o.objects.Spec.EnvironmentdImageRef = rig.Image(version(n))
	if err := o.apply(ctx, o.objects.Generation(n)...); err != nil {
		return err
	}
	for _, pass := range []func(context.Context, int64) (bool, error){o.ready, o.promote} {
		if err := atOperatorPace(ctx, func() (bool, error) { return pass(ctx, n) }); err != nil {
			return err
		}
	}
	if err := o.apply(ctx, o.objects.PublicService(n, true)); err != nil {
		return err
	}
	// The operator removes the old generation first, which is not held against it here.
	o.recordNow(applied, n)
	o.recordNow(ready, n) // It has reached the leader through a Service that lists only ready pods.
	if n == 1 {
		return nil
	}
	return o.rig.Kube.AppsV1().StatefulSets(o.namespace).Delete(ctx, o.id.Environmentd(n-1), metav1.DeleteOptions{})
}

// atOperatorPace repeats a pass until it is done.
func atOperatorPace(ctx context.Context, pass func() (done bool, err error)) error {
	for retry := operatorFirstRetry; ; {
		done, err := pass()
		wait := operatorPoll + rand.N(operatorPollSpread)
		switch {
		case done:
			return nil
		case err != nil:
			wait, retry = retry+rand.N(retry), 2*retry
		default:
			retry = operatorFirstRetry
		}
		if ended := pause(ctx, wait); ended != nil {
			return errors.Join(ended, err)
		}
	}
}

func (o *operator) ready(ctx context.Context, n int64) (bool, error) {
	set, err := o.rig.Kube.AppsV1().StatefulSets(o.namespace).Get(ctx, o.id.Environmentd(n), metav1.GetOptions{})
	if err != nil || set.Status.ReadyReplicas == 0 {
		return false, err
	}
	state, err := o.ask(ctx, n, http.MethodGet, "status")
	return err == nil && state != api.Initializing, nil
}

// promote fails when its promote call does, and only waits when the status call does.
func (o *operator) promote(ctx context.Context, n int64) (bool, error) {
	if _, err := o.ask(ctx, n, http.MethodPost, "promote"); err != nil {
		return false, err
	}
	state, err := o.ask(ctx, n, http.MethodGet, "status")
	return err == nil && state == api.IsLeader, nil
}

// ask calls the leader API through the generation's Service.
func (o *operator) ask(ctx context.Context, n int64, method, route string) (api.LeaderState, error) {
	url := "http://" + o.address(o.id.Environmentd(n), api.Ports{}.OrStandard().InternalHTTP) + "/api/leader/" + route
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return "", err
	}
	response, err := o.leader.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	var answer struct{ Status api.LeaderState }
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer.Status, err
}

func (o *operator) apply(ctx context.Context, objects ...compose.Object) error {
	for _, object := range objects {
		switch typed := object.(type) {
		case *appsv1.StatefulSet:
			probe := typed.Spec.Template.Spec.Containers[0].ReadinessProbe
			probe.InitialDelaySeconds, probe.PeriodSeconds = 1, operatorProbeSeconds
		case *corev1.Service:
			typed.Spec.PublishNotReadyAddresses = false
		}
		object.SetNamespace(o.namespace)
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return err
		}
		if err := o.rig.ApplyObject(ctx, &unstructured.Unstructured{Object: fields}); err != nil {
			return err
		}
	}
	return nil
}
