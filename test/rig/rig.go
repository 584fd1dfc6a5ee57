// Package rig runs the function under real Crossplane and a real Kubernetes
// control plane, on loopback, with no containers. The scheduler, the kubelet,
// Service routing, cert-manager and environmentd are simulated.
package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/function-materialize/function-materialize/test/environmentd"
	"github.com/function-materialize/function-materialize/test/rig/authority"
	"github.com/function-materialize/function-materialize/test/rig/kubelet"
	"github.com/function-materialize/function-materialize/test/rig/process"
)

// Options say what a rig starts with.
type Options struct {
	// Bare leaves out everything of ours: the XRD, the Composition, the RBAC and the function.
	Bare bool
	// CertManager installs the stand-in for cert-manager.
	CertManager bool
	// StockBreaker leaves Crossplane's circuit breaker as it ships. Otherwise it
	// refills faster, as here a rollout has in seconds the events of many minutes.
	StockBreaker bool
	// Workers limits how many passes Crossplane runs at once. Zero leaves its default.
	Workers int
	// OwnerRights makes the API server check the right to set an owner reference,
	// as OpenShift does. It learns of new kinds every 30 s, so the start takes longer.
	OwnerRights bool
}

// A Rig is a running control plane.
type Rig struct {
	// Root is the project's top folder.
	Root string
	// Dir holds the rig's data and a log for each program and pod. Stop removes it.
	Dir string

	// Kubeconfig is the file behind Config and the clients, which are an administrator's.
	Kubeconfig string
	Config     *rest.Config
	Kube       kubernetes.Interface
	Dynamic    dynamic.Interface

	Crossplane *process.Process
	// CrossplaneMetrics is the URL of its Prometheus metrics.
	CrossplaneMetrics string
	// Function is nil until Install or ServeFunction.
	Function *process.Process
	// FunctionAddress is where it serves gRPC.
	FunctionAddress string
	// FunctionMetrics is the URL of its Prometheus metrics.
	FunctionMetrics string
	// Pods runs the cluster's pods.
	Pods *kubelet.Kubelet
	// Backends holds the catalogs of every simulated environmentd.
	Backends environmentd.Backends
	// CA signs every certificate of the rig.
	CA *authority.Authority

	options Options
	audit   audit
	mapper  *restmapper.DeferredDiscoveryRESTMapper
	// compositions holds the namespaces that have a Composition of their own.
	compositions sync.Map
	// tunings holds each namespace's Tuning.
	tunings sync.Map
	// life ends with the rig, unlike the context that it was started with.
	life      context.Context //nolint:containedctx // It bounds the rig's own goroutines.
	end       context.CancelFunc
	tasks     sync.WaitGroup
	processes []*process.Process
}

var programs = []string{"etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm", "crossplane-core", FunctionName}

func checkPrograms(names []string) error {
	var missing []string
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the rig needs programs that are not on PATH: %s; `make test` provides them", strings.Join(missing, ", "))
	}
	return nil
}

// Start returns a rig that is ready for use. ctx bounds only the start.
func Start(ctx context.Context, o Options) (*Rig, error) {
	if err := checkPrograms(programs); err != nil {
		return nil, err
	}
	goMod, err := output(ctx, "go", "env", "GOMOD")
	if err != nil {
		return nil, err
	}
	r := &Rig{options: o, Root: filepath.Dir(strings.TrimSpace(goMod))}
	if r.CA, err = authority.New("rig"); err != nil {
		return nil, err
	}
	if r.Dir, err = os.MkdirTemp("", "rig-"); err != nil {
		return nil, err
	}
	r.life, r.end = context.WithCancel(context.WithoutCancel(ctx))

	steps := []func(context.Context) error{r.startKubernetes, r.startPods, r.startCrossplane}
	if o.CertManager {
		steps = append(steps, r.InstallCertManager)
	}
	if !o.Bare {
		steps = append(steps, r.Install)
	}
	if o.OwnerRights {
		steps = append(steps, r.awaitOwnerKind)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			r.Halt()
			return nil, fmt.Errorf("cannot start the rig, whose logs are in %s: %w", r.Dir, err)
		}
	}
	return r, nil
}

// Halt ends everything that the rig runs, and keeps Dir.
func (r *Rig) Halt() {
	r.end()
	r.tasks.Wait()
	for _, p := range slices.Backward(r.processes) {
		p.Kill()
	}
}

// Stop ends everything that the rig runs, and removes Dir.
func (r *Rig) Stop() {
	r.Halt()
	_ = os.RemoveAll(r.Dir) // At worst a temporary folder stays.
}

// Kubectl runs kubectl as the administrator, and returns its standard output.
func (r *Rig) Kubectl(ctx context.Context, args ...string) (string, error) {
	return output(ctx, "kubectl", append([]string{"--kubeconfig", r.Kubeconfig, "--cache-dir", r.path("kubectl")}, args...)...)
}

// Processes returns the control plane's programs and the function.
func (r *Rig) Processes() []*process.Process { return slices.Clone(r.processes) }

func (r *Rig) path(parts ...string) string {
	return filepath.Join(append([]string{r.Dir}, parts...)...)
}

func (r *Rig) run(program string, env []string, args ...string) (*process.Process, error) {
	p := &process.Process{Path: program, Args: args, Env: env, Log: r.path(filepath.Base(program) + ".log")}
	r.processes = append(r.processes, p)
	return p, p.Start()
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return string(out), fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}
