package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
)

// ErrNotInstalled means that the cluster has no such resource as Materialize.
var ErrNotInstalled = errors.New("this cluster does not serve " + Materializes.GroupResource().String() + "/" + Materializes.Version + "; run kubectl materialize doctor")

// A Selection is one instance or a fleet, as kubectl get names them.
type Selection struct {
	Name          string
	Labels        string
	AllNamespaces bool
}

// Bind makes a verb take [NAME], -A and -l.
func (s *Selection) Bind(cmd *cobra.Command, flags Flags) {
	cmd.Flags().BoolVarP(&s.AllNamespaces, "all-namespaces", "A", false, "Take the instances of every namespace")
	cmd.Flags().StringVarP(&s.Labels, "selector", "l", "", "Take the instances with these labels, as in team=data,tier!=test")
	cmd.Args, cmd.ValidArgsFunction = cobra.MaximumNArgs(1), CompleteName(flags)
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return nil
		case args[0] == "":
			return errors.New("the instance's name is empty")
		case s.AllNamespaces || s.Labels != "":
			return errors.New("a name cannot go with --all-namespaces or --selector")
		}
		s.Name = args[0]
		return nil
	}
}

// Select reads the instances as they are now, in one request. A name that matches nothing is an error.
func (c *Cluster) Select(ctx context.Context, s Selection) (*unstructured.UnstructuredList, error) {
	client, options := c.query(s)
	list, err := client.List(ctx, options)
	switch {
	case apierrors.IsNotFound(err):
		return nil, ErrNotInstalled
	case err != nil:
		return nil, err
	case s.Name != "" && len(list.Items) == 0:
		return nil, fmt.Errorf("%w in namespace %q", apierrors.NewNotFound(Materializes.GroupResource(), s.Name), c.Namespace)
	}
	return list, nil
}

// Watch reports what becomes of the instances after a list's resourceVersion.
func (c *Cluster) Watch(ctx context.Context, s Selection, resourceVersion string) (watch.Interface, error) {
	client, options := c.query(s)
	options.ResourceVersion = resourceVersion
	return client.Watch(ctx, options)
}

func (c *Cluster) query(s Selection) (dynamic.ResourceInterface, metav1.ListOptions) {
	options := metav1.ListOptions{LabelSelector: s.Labels}
	if s.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, s.Name).String()
	}
	if s.AllNamespaces {
		return c.Dynamic.Resource(Materializes), options
	}
	return c.Dynamic.Resource(Materializes).Namespace(c.Namespace), options
}

// CompleteName completes a verb's one argument with the instances of the user's namespace.
func CompleteName(flags Flags) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		c, err := Connect(flags)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		list, err := c.Select(cmd.Context(), Selection{})
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		var names []cobra.Completion
		for _, o := range list.Items {
			if strings.HasPrefix(o.GetName(), prefix) {
				names = append(names, o.GetName())
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
