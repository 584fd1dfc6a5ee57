package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	manifests "github.com/function-materialize/function-materialize/package"
)

// reviewsAtOnce keeps some 130 reviews quick over a slow link.
const reviewsAtOnce = 16

// checkRights asks the API server, so rights that Crossplane has from elsewhere count too.
func (e *exam) checkRights(ctx context.Context, account *types.NamespacedName) {
	if account == nil {
		e.about("Rights", "").add(unknown, "See the finding about Crossplane.", "Not checked: Crossplane's ServiceAccount is not known.")
		return
	}
	var role rbacv1.ClusterRole
	if err := yaml.Unmarshal(manifests.RBAC, &role); err != nil {
		e.about("Rights", "").unknown(err)
		return
	}
	fix := fmt.Sprintf("Install or upgrade the chart, or apply package/rbac.yaml. Its ClusterRole %s must aggregate into one that is bound to %s.", role.Name, account)
	for _, rule := range role.Rules {
		var resources []schema.GroupResource
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				resources = append(resources, schema.GroupResource{Group: group, Resource: resource})
			}
		}
		denied, err := e.denied(ctx, *account, resources, rule.Verbs)
		switch t := e.about("Rights", cmp.Or(strings.Join(rule.APIGroups, ","), "core")); {
		case err != nil:
			e.about("Rights", "").unknown(err)
			return
		case len(denied) > 0:
			t.fail(fix, "Crossplane may not %s.", strings.Join(denied, "; "))
		default:
			t.pass("Granted on %s.", strings.Join(rule.Resources, ", "))
		}
	}
}

// denied returns a phrase for each resource on which the account lacks a verb.
func (e *exam) denied(ctx context.Context, account types.NamespacedName, resources []schema.GroupResource, verbs []string) ([]string, error) {
	reviews, ctx := errgroup.WithContext(ctx)
	reviews.SetLimit(reviewsAtOnce)
	lacking := make([][]string, len(resources))
	for r, resource := range resources {
		lacking[r] = slices.Clone(verbs)
		for v, verb := range verbs {
			reviews.Go(func() error {
				allowed, err := e.may(ctx, account, verb, resource)
				if allowed {
					lacking[r][v] = ""
				}
				return err
			})
		}
	}
	if err := reviews.Wait(); err != nil {
		return nil, err
	}
	var phrases []string
	for r, resource := range resources {
		if left := slices.DeleteFunc(lacking[r], func(verb string) bool { return verb == "" }); len(left) > 0 {
			phrases = append(phrases, strings.Join(left, ", ")+" "+resource.String())
		}
	}
	return phrases, nil
}

func (e *exam) may(ctx context.Context, account types.NamespacedName, verb string, resource schema.GroupResource) (bool, error) {
	name, subresource, _ := strings.Cut(resource.Resource, "/")
	review, err := e.Kube.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:serviceaccount:" + account.Namespace + ":" + account.Name,
			Groups:             []string{"system:serviceaccounts", "system:serviceaccounts:" + account.Namespace, "system:authenticated"},
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: resource.Group, Resource: name, Subresource: subresource},
		},
	}, metav1.CreateOptions{})
	return err == nil && review.Status.Allowed, err
}
