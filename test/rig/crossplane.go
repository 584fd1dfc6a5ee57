package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

// CrossplaneNamespace is where Crossplane's ServiceAccount lives.
const CrossplaneNamespace = "crossplane-system"

const crossplaneAccount = "crossplane"

// What Crossplane's RBAC manager grants for our XRD. The manager itself is not
// run, because it insists on port 8080.
const compositeRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: crossplane:composite:materializes.materialize.cloud:aggregate-to-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
rules:
- apiGroups: [materialize.cloud]
  resources: [materializes, materializes/status]
  verbs: ["*"]
- apiGroups: [materialize.cloud]
  resources: [materializes/finalizers]
  verbs: [update]
`

func (r *Rig) startCrossplane(ctx context.Context) error {
	if err := r.installCrossplane(ctx); err != nil {
		return err
	}
	kubeconfig, certificates, cache := r.path("crossplane", "kubeconfig"), r.path("crossplane", "tls"), r.path("crossplane", "cache")
	ports, err := freePorts(ctx, 2)
	if err := errors.Join(err, os.MkdirAll(cache, 0o700), r.issueLoopback(certificates)); err != nil {
		return err
	}
	if err := kubelet.WriteKubeconfig(ctx, r.Kube, r.Config, CrossplaneNamespace, crossplaneAccount, kubeconfig); err != nil {
		return err
	}
	args := []string{
		"core", "start", "--enable-webhooks=false", "--enable-usages=false", "--package-runtime", "External",
		"--tls-client-certs-dir", certificates, "--xpkg-cache-dir", cache,
		"--metrics-port", ports[0], "--health-probe-port", ports[1],
	}
	if !r.options.StockBreaker {
		args = append(args, "--circuit-breaker-refill-rate", "30")
	}
	if r.options.Workers > 0 {
		args = append(args, "--max-concurrent-reconciles", strconv.Itoa(r.options.Workers))
	}
	r.CrossplaneMetrics = "http://" + net.JoinHostPort(loopback, ports[0]) + "/metrics"
	r.Crossplane, err = r.run("crossplane-core", []string{"KUBECONFIG=" + kubeconfig, "HOME=" + r.path("crossplane")}, args...)
	if err != nil {
		return err
	}
	return whileRunning(ctx, r.Crossplane, listening(net.JoinHostPort(loopback, ports[0])))
}

// installCrossplane applies the CRDs of the pinned release, and the Deployment, accounts and rights of its chart.
func (r *Rig) installCrossplane(ctx context.Context) error {
	download, err := output(ctx, "go", "-C", filepath.Join(r.Root, "tools", "crossplane"), "mod", "download", "-json", "github.com/crossplane/crossplane/v2")
	if err != nil {
		return err
	}
	var module struct{ Dir, Version string }
	if err := json.Unmarshal([]byte(download), &module); err != nil {
		return err
	}
	crds, err := filepath.Glob(filepath.Join(module.Dir, "cluster", "crds", "*.yaml"))
	if err != nil {
		return err
	}
	if err := errors.Join(r.ApplyFiles(ctx, crds...), r.CreateNamespace(ctx, CrossplaneNamespace)); err != nil {
		return err
	}
	chart, err := output(ctx, "helm", "template", "crossplane", filepath.Join(module.Dir, "cluster", "charts", "crossplane"),
		"--namespace", CrossplaneNamespace,
		// The Deployment runs nothing. It is where the plugin reads Crossplane's version and account.
		"--show-only", "templates/deployment.yaml", "--set", "replicas=0,image.tag="+module.Version,
		"--show-only", "templates/serviceaccount.yaml",
		"--show-only", "templates/clusterrole.yaml",
		"--show-only", "templates/clusterrolebinding.yaml",
	)
	if err != nil {
		return err
	}
	return r.grantCrossplane(ctx, chart+"\n---\n"+compositeRights)
}

// grantCrossplane applies a manifest, and waits until Crossplane's role has gathered the rules in it.
func (r *Rig) grantCrossplane(ctx context.Context, manifest string) error {
	if err := r.Apply(ctx, CrossplaneNamespace, manifest); err != nil {
		return err
	}
	return Eventually(ctx, func(ctx context.Context) error {
		roles := r.Kube.RbacV1().ClusterRoles()
		whole, err := roles.Get(ctx, "crossplane", metav1.GetOptions{})
		if err != nil {
			return err
		}
		gathered := map[string]bool{}
		for _, rule := range whole.Rules {
			gathered[rule.String()] = true
		}
		parts, err := roles.List(ctx, metav1.ListOptions{LabelSelector: "rbac.crossplane.io/aggregate-to-crossplane=true"})
		if err != nil {
			return err
		}
		for _, part := range parts.Items {
			for _, rule := range part.Rules {
				if !gathered[rule.String()] {
					return fmt.Errorf("ClusterRole %s is not aggregated", part.Name)
				}
			}
		}
		return nil
	})
}

// awaitOwnerKind waits until Crossplane may name a Materialize as an owner.
func (r *Rig) awaitOwnerKind(ctx context.Context) error {
	config := rest.CopyConfig(r.Config)
	config.Impersonate.UserName = CrossplaneUser
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	owned := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "owned", OwnerReferences: []metav1.OwnerReference{
		{APIVersion: api.APIVersion, Kind: api.Kind, Name: "any", UID: "any", BlockOwnerDeletion: new(true)},
	}}}
	return Eventually(ctx, func(ctx context.Context) error {
		_, err := kube.CoreV1().ConfigMaps(CrossplaneNamespace).Create(ctx, owned, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	})
}
