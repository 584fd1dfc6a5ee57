package rollout

import (
	"fmt"
	"time"

	"github.com/function-materialize/function-materialize/api"
)

// Request is what the owner asks for, in the spec and in annotations.
type Request struct {
	// Unreadable means that not even the controls below can be trusted. Only a
	// committed promotion goes on.
	Unreadable bool
	// Want is the generation that the spec describes, without number and
	// digest. Its Hash is empty when the spec or the settings are invalid.
	Want api.Generation
	// Gated means that the spec has requestRollout, so a change waits for a new Want.Request.
	Gated bool

	Strategy           api.Strategy
	Timeout, Soak      time.Duration
	Suspend, Hibernate bool
	// Force is spec.forcePromote.
	Force string

	// These name a candidate by its ID.
	ApproveID, ForceID, CancelID string
	// These are generation numbers, or 0.
	LastKnown, Restart, ConfirmBackend int64
}

func (r *Request) valid() bool { return r.Want.Hash != "" }

// Facts are what is seen of the world.
type Facts struct {
	Now time.Time
	// Refusal is what is wrong with the input. It holds back starts and
	// commits, and removes nothing.
	Refusal *Hold
	// Gate is a prerequisite that a new generation still waits for.
	Gate *Hold
	// BackendMoved means that the backend Secret no longer points where it did for the serving generation.
	BackendMoved bool
	// WindowClosed and NextWindow describe the rollout window, when there is one.
	WindowClosed bool
	NextWindow   time.Time
	// Selected is the generation that the public Service selects, or 0.
	Selected int64
	// Generations holds what is seen of each generation, by number.
	Generations map[int64]Seen
	// Digest returns the digest of generation n as it would be rendered now.
	Digest func(n int64) string
	// Checks returns what the owner's checks hold against a caught-up candidate, or nil.
	Checks func(*api.Candidate) *Hold
}

// Seen is what exists of one generation.
type Seen struct {
	// Origin is what its objects say that they are.
	Origin *api.Origin
	// Snapshot means that its snapshot exists and has the right digest.
	Snapshot bool
	// Unpinned means that where its backend Secret points is not stored yet, and Moved
	// that it points elsewhere by now. They are known only of an uncommitted candidate.
	Unpinned, Moved bool
	// StatefulSet exists, and Ready when its pod passes the readiness probe.
	StatefulSet, Ready bool
	// Job exists, and Go when it has ever been told to promote.
	Job, Go bool
	// Report is its Job's report; zero when there is none.
	Report api.HandoffReport
}

// Hold is why something does not happen now.
type Hold struct {
	Reason  api.Reason
	Message string
	// NeedsOwner means that waiting alone will not end it.
	NeedsOwner bool
}

// Waiting returns a Hold that ends by itself, or by a choice that the owner has made room for.
func Waiting(reason api.Reason, format string, args ...any) *Hold {
	return &Hold{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Blocked returns a Hold that needs the owner.
func Blocked(reason api.Reason, format string, args ...any) *Hold {
	return &Hold{Reason: reason, Message: fmt.Sprintf(format, args...), NeedsOwner: true}
}
