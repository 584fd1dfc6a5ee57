package rig_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/function-materialize/function-materialize/test/rig"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

const workloads = `
apiVersion: v1
kind: Namespace
metadata: {name: pods}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: example.com/console:v1
        ports: [{name: http, containerPort: 8080}]
        readinessProbe: {httpGet: {port: http}, periodSeconds: 1}
        env: [{name: WORD, valueFrom: {secretKeyRef: {name: words, key: word}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: script}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      volumes: [{name: words, secret: {secretName: words}}]
      containers:
      - name: script
        image: example.com/sh:v1
        args: [-c, 'read -r word < "$1"; echo "$2 $word"; test "$word" = second', sh, /words/word, $(POD_NAMESPACE)]
        env: [{name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]
        volumeMounts: [{name: words, mountPath: /words}]
`

// The cluster tests believe what the pod runner tells them, so it has a test of its own.
func TestPods(t *testing.T) {
	r, ctx := rig.New(t, rig.Options{Bare: true}), t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	await := func(selector, path, want string) {
		t.Helper()
		must(rig.Eventually(ctx, func(ctx context.Context) error {
			got, err := r.Kubectl(ctx, "get", "pods", "-n", "pods", "-l", selector, "-o", "jsonpath={.items[*].status"+path+"}")
			if err == nil && got != want {
				return fmt.Errorf("%s of %s is %q, want %q", path, selector, got, want)
			}
			return err
		}))
	}
	const web, script, waiting = "app=web", "job-name=script", ".containerStatuses[0].state.waiting.reason"

	r.Pods.Register("sh", kubelet.Exec("/bin/sh"))
	schedule, pull := r.Pods.Inject(kubelet.Unschedulable, "pods", "web"), r.Pods.Inject(kubelet.Unpullable, "pods", "web")
	must(r.Apply(ctx, "pods", workloads))
	await(web, ".conditions[0].reason", "Unschedulable")
	schedule()
	await(web, waiting, "ImagePullBackOff")
	pull()
	await(web, waiting, "CreateContainerConfigError")
	await(script, waiting, "ContainerCreating")
	if _, err := r.Dial(ctx, "tcp", "web.pods.svc.cluster.local:80"); err == nil {
		t.Error("A Service with no ready pod took a connection")
	}

	must(r.SetSecret(ctx, "pods", "words", map[string]string{"word": "first"}))
	await(script, waiting, "CrashLoopBackOff")
	must(r.SetSecret(ctx, "pods", "words", map[string]string{"word": "second"}))
	await(script, ".phase", "Succeeded")
	pods, err := r.Kube.CoreV1().Pods("pods").List(ctx, metav1.ListOptions{LabelSelector: script})
	must(err)
	log, err := os.ReadFile(r.Dir + "/pods/pods/" + pods.Items[0].Name + ".log")
	must(err)
	if !strings.Contains(string(log), "pods second") {
		t.Errorf("The script did not see its argument and its volume:\n%s", log)
	}

	await(web, ".containerStatuses[0].ready", "true")
	for name, client := range proxiedClients(t, r) {
		must(rig.Eventually(ctx, func(ctx context.Context) error { return get(ctx, client, "http://web.pods.svc.cluster.local") }))
		if get(ctx, client, "http://absent.pods.svc.cluster.local") == nil {
			t.Errorf("%s reached a Service that does not exist", name)
		}
	}

	if diff := cmp.Diff(1, r.Pods.Kill("pods", "web")); diff != "" {
		t.Errorf("Containers killed: -want +got\n%s", diff)
	}
	await(web, ".containerStatuses[0]['restartCount','ready']", "1 true")
	_, err = r.Kubectl(ctx, "delete", "statefulset", "web", "-n", "pods", "--cascade=foreground")
	must(err)
	await(web, ".phase", "")
}

func proxiedClients(t *testing.T, r *rig.Rig) map[string]*http.Client {
	t.Helper()
	addresses := map[string]*url.URL{}
	for _, variable := range r.Pods.ProxyEnv() {
		name, value, _ := strings.Cut(variable, "=")
		addresses[name], _ = url.Parse(value)
	}
	return map[string]*http.Client{
		"HTTP":   {Transport: &http.Transport{Proxy: http.ProxyURL(addresses["HTTP_PROXY"])}},
		"SOCKS5": {Transport: &http.Transport{Proxy: http.ProxyURL(addresses["ALL_PROXY"])}},
	}
}

func get(ctx context.Context, client *http.Client, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
