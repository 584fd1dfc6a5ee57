package kubelet

import (
	"context"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const (
	tokenMount   = "/var/run/secrets/kubernetes.io/serviceaccount"
	tokenSeconds = 30 * 24 * 60 * 60
)

// Kubeconfig describes the server of config to the holder of a token.
func Kubeconfig(config *rest.Config, token, namespace string) clientcmdapi.Config {
	const name = "rig"
	return clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}
}

// WriteKubeconfig writes a kubeconfig that has the rights of a ServiceAccount.
func WriteKubeconfig(ctx context.Context, kube kubernetes.Interface, config *rest.Config, namespace, account, path string) error {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenSeconds))}}
	token, err := kube.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, account, request, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	return clientcmd.WriteToFile(Kubeconfig(config, token.Status.Token, namespace), path)
}

// Kubeconfig returns a file with the rights of the pod's ServiceAccount, or "" when the container mounts no token.
func (c *Container) Kubeconfig(ctx context.Context) (string, error) {
	if !slices.ContainsFunc(c.Spec.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == tokenMount }) {
		return "", nil
	}
	path := c.Path(tokenMount + "/kubeconfig")
	return path, WriteKubeconfig(ctx, c.k.kube, c.k.config, c.Pod.Namespace, c.Pod.Spec.ServiceAccountName, path)
}
