package cluster

import (
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Plural returns the name of a kind's resource, or nothing when the cluster lacks it. It asks once for each apiVersion.
func (c *Cluster) Plural(apiVersion, kind string) (string, error) {
	if c.discovered == nil {
		c.discovered = map[string]func() (*metav1.APIResourceList, error){}
	}
	if c.discovered[apiVersion] == nil {
		c.discovered[apiVersion] = sync.OnceValues(func() (*metav1.APIResourceList, error) {
			return c.Kube.Discovery().ServerResourcesForGroupVersion(apiVersion)
		})
	}
	list, err := c.discovered[apiVersion]()
	if apierrors.IsNotFound(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	for _, r := range list.APIResources {
		if r.Kind == kind && !strings.Contains(r.Name, "/") {
			return r.Name, nil
		}
	}
	return "", nil
}
