package preview

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/internal/cli/manifest"
)

// An Installation is an instance that an admitted manifest describes, once it runs.
type Installation struct {
	*Instance
	*Outcome

	// Notes say what was made up.
	Notes []string
}

// Install runs an admitted manifest from nothing. What its backend Secret lacks is
// taken from like, or else made up. An instance that is suspended or hibernates
// is taken to have run before that.
func Install(ctx context.Context, files *Files, admitted *unstructured.Unstructured, settings manifest.Values, like wire.Object) (*Installation, error) {
	in, err := Create(files, admitted, settings)
	if err != nil {
		return nil, err
	}
	result := &Installation{Instance: in}
	if result.Notes, err = in.StandIn(ctx, files, like); err != nil {
		return nil, err
	}

	held := in.xr.Get("spec", "suspend").GetBoolValue() || in.xr.Get("spec", "hibernate").GetBoolValue()
	in.Unset("suspend")
	in.Unset("hibernate")
	if result.Outcome, err = in.Settle(ctx); err != nil {
		return nil, err
	}

	if result.Status.Reason == api.ReasonSecretKeyMissing {
		result.Notes = append(result.Notes, result.Refusal+" A stand-in is used here.")
		in.standIn(like, false)
		if result.Outcome, err = in.Settle(ctx); err != nil {
			return nil, err
		}
	}
	if held && result.Refusal == "" {
		if err := in.Update(files, admitted, settings); err != nil {
			return nil, err
		}
		result.Outcome, err = in.Settle(ctx)
	}
	return result, err
}
