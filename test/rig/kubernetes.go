package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"strings"

	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/function-materialize/function-materialize/test/rig/kubelet"
)

const loopback = "127.0.0.1"

// The rest look after nodes, volumes and endpoints, of which the rig has none that are real.
var controllers = []string{
	"clusterrole-aggregation", "cronjob", "deployment", "disruption", "garbagecollector", "job", "namespace",
	"replicaset", "resourcequota", "root-ca-cert-publisher", "serviceaccount", "statefulset", "ttl-after-finished",
}

func (r *Rig) startKubernetes(ctx context.Context) error {
	ports, err := freePorts(ctx, 3)
	if err != nil {
		return err
	}
	etcd, peer := "http://"+net.JoinHostPort(loopback, ports[0]), "http://"+net.JoinHostPort(loopback, ports[1])
	if _, err := r.run("etcd", nil,
		"--data-dir", r.path("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer,
	); err != nil {
		return err
	}

	token := rand.Text()
	if err := errors.Join(
		r.issueLoopback(r.path("apiserver")),
		os.WriteFile(r.path("tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
		os.WriteFile(r.path("audit-policy.yaml"), []byte(auditPolicy), 0o600),
		r.connect("https://"+net.JoinHostPort(loopback, ports[2]), token),
	); err != nil {
		return err
	}
	key := r.path("apiserver", "tls.key")
	args := []string{
		"--etcd-servers", etcd,
		"--bind-address", loopback, "--advertise-address", loopback, "--secure-port", ports[2],
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.96.0.0/16",
		"--tls-cert-file", r.path("apiserver", "tls.crt"), "--tls-private-key-file", key,
		"--service-account-issuer", "https://kubernetes.default.svc",
		"--service-account-key-file", key, "--service-account-signing-key-file", key,
		"--token-auth-file", r.path("tokens.csv"), "--authorization-mode", "RBAC",
		"--audit-policy-file", r.path("audit-policy.yaml"), "--audit-log-path", r.path(auditLog), "--audit-log-maxsize", "100000",
	}
	if r.options.OwnerRights {
		args = append(args, "--enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	}
	server, err := r.run("kube-apiserver", nil, args...)
	if err != nil {
		return err
	}
	if err := whileRunning(ctx, server, func(ctx context.Context) error {
		return r.Kube.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	}); err != nil {
		return err
	}

	_, err = r.run("kube-controller-manager", nil,
		"--kubeconfig", r.Kubeconfig, "--leader-elect=false", "--secure-port", "0",
		"--root-ca-file", r.path("apiserver", caKey), "--controllers", strings.Join(controllers, ","),
		"--kube-api-qps", "200", "--kube-api-burst", "400",
	)
	return err
}

func (r *Rig) connect(server, token string) error {
	r.Kubeconfig = r.path("kubeconfig")
	r.Config = &rest.Config{
		Host: server, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: r.CA.PEM},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	}
	kube, err := kubernetes.NewForConfig(r.Config)
	if err != nil {
		return err
	}
	r.Kube = kube
	r.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(kube.Discovery()))
	if r.Dynamic, err = dynamic.NewForConfig(r.Config); err != nil {
		return err
	}
	return clientcmd.WriteToFile(kubelet.Kubeconfig(r.Config, token, "default"), r.Kubeconfig)
}
