package environmentd

import (
	"errors"
	"time"

	"github.com/Masterminds/semver/v3"
)

// State is a process's deployment state.
type State string

// The states. The leader API reports CatchingUp as Initializing.
const (
	Initializing   State = "Initializing"
	CatchingUp     State = "CatchingUp"
	ReadyToPromote State = "ReadyToPromote"
	Promoting      State = "Promoting"
	IsLeader       State = "IsLeader"
)

// Exit codes.
const (
	ExitRefused = 1   // A bad flag, licence key or listeners file.
	ExitAbort   = 134 // A crash, data of another version, or a twin's fence.
	ExitKilled  = 137
	ExitRestart = 166 // A promotion, or DDL found while catching up.
)

// Delays are how long each step takes. The pause between an exit and the next
// start belongs to whoever plays the kubelet.
type Delays struct {
	Bind        time.Duration // From start until the ports are open.
	CatalogRead time.Duration // From then until the catalog has been read.
	SQLUp       time.Duration // From then until SQL is served.
	CatchUp     time.Duration // From then until a read-only process has caught up.
	Skip        time.Duration // From skip-catchup until ReadyToPromote.
	Fence       time.Duration // From promote until the predecessor is fenced.
	Notice      time.Duration // From a fence until its victim notices.
}

// Faults are what goes wrong in one run of a process.
type Faults struct {
	CrashBeforeFence bool // Accepts promote and loses it.
	CrashAfterFence  bool
	DDLRestart       bool // Exits when it would have caught up.
	NeverCatchUp     bool
	WrongPassword    bool // Refuses every login.
}

// EventKind is something that a process did.
type EventKind string

// The events.
const (
	EventBound          EventKind = "Bound"
	EventCatchingUp     EventKind = "CatchingUp"
	EventReadOnlyUp     EventKind = "ReadOnlyUp" // A read-only boot is done.
	EventReadyToPromote EventKind = "ReadyToPromote"
	EventPromoting      EventKind = "Promoting"
	EventFence          EventKind = "Fence" // A promotion took the token: the outage begins.
	EventIsLeader       EventKind = "IsLeader"
	EventSQLUp          EventKind = "SQLUp"  // A leader serves writes.
	EventFenced         EventKind = "Fenced" // It met a higher generation, and sleeps.
	EventExit           EventKind = "Exit"
)

// Event is a step of a process, and when it happened.
type Event struct {
	Kind       EventKind
	Generation int64
	At         time.Time
}

// Why a write is not acknowledged.
var (
	ErrNotServing = errors.New("not serving SQL")
	ErrReadOnly   = errors.New("read-only")
	ErrFenced     = errors.New("fenced")
)

// Process is one run of environmentd. Set the exported fields, call Start, and
// call Advance before anything else whenever time has passed.
type Process struct {
	Catalog    *Catalog
	Generation int64
	// Version is nil for an image whose tag has none.
	Version *semver.Version
	Delays  Delays
	Faults  Faults
	// OnEvent is optional.
	OnEvent func(Event)

	state    State
	token    Token
	bound    bool
	sqlUp    bool
	asleep   bool
	exited   bool
	exitCode int
	timers   []timer
}

type timer struct {
	at   time.Time
	fire func(at time.Time)
}

// Start begins the boot.
func (p *Process) Start(now time.Time) {
	p.state = Initializing
	p.after(now, p.Delays.Bind, p.bind)
}

// Next returns when the process next does something by itself.
func (p *Process) Next() (time.Time, bool) {
	t, _ := p.nextTimer()
	return t.at, t.fire != nil
}

// Advance does everything that is due by now.
func (p *Process) Advance(now time.Time) {
	for {
		t, i := p.nextTimer()
		if t.fire == nil || t.at.After(now) {
			return
		}
		if i >= 0 {
			p.timers = append(p.timers[:i], p.timers[i+1:]...)
		}
		t.fire(t.at)
	}
}

// Listening reports whether the ports are open.
func (p *Process) Listening() bool { return p.bound }

// Asleep reports whether the process was fenced, leaving its container running with no ports.
func (p *Process) Asleep() bool { return p.asleep }

// Exited returns the exit code once the container has stopped.
func (p *Process) Exited() (code int, exited bool) { return p.exitCode, p.exited }

// Status is the answer of the leader API.
func (p *Process) Status() State {
	if p.state == CatchingUp {
		return Initializing
	}
	return p.state
}

// SkipCatchUp reports whether the request is accepted.
func (p *Process) SkipCatchUp(now time.Time) bool {
	if p.state == CatchingUp {
		p.after(now, p.Delays.Skip, p.becomeReady)
	}
	return p.state != Initializing
}

// Promote reports whether the request is accepted.
func (p *Process) Promote(now time.Time) bool {
	if p.state == ReadyToPromote {
		p.enter(Promoting, EventPromoting, now)
		p.after(now, p.Delays.Fence, p.fence)
	}
	return p.state == Promoting || p.state == IsLeader
}

// Write stores a value, if this process holds the fence token.
func (p *Process) Write(value string) error {
	switch {
	case !p.sqlUp:
		return ErrNotServing
	case p.state != IsLeader:
		return ErrReadOnly
	case p.token != p.Catalog.Token():
		return ErrFenced
	}
	p.Catalog.writes = append(p.Catalog.writes, value)
	return nil
}

// Exit stops the container with a code.
func (p *Process) Exit(code int, now time.Time) {
	if p.exited {
		return
	}
	p.halt()
	p.asleep, p.exited, p.exitCode = false, true, code
	p.emit(EventExit, now)
}

func (p *Process) bind(now time.Time) {
	p.bound = true
	p.emit(EventBound, now)
	p.after(now, p.Delays.CatalogRead, p.readCatalog)
}

func (p *Process) readCatalog(now time.Time) {
	switch {
	case !p.Catalog.readableBy(p.Version):
		p.Exit(ExitAbort, now)
	case p.Catalog.Exists() && p.Generation > p.Catalog.Token().Generation:
		p.bootReadOnly(now)
	default:
		p.bootAsLeader(now)
	}
}

func (p *Process) bootAsLeader(now time.Time) {
	token, ok := p.Catalog.open(p.Generation, p.Version, now)
	if !ok {
		p.sleep(now)
		return
	}
	p.token = token
	p.enter(IsLeader, EventIsLeader, now)
	p.after(now, p.Delays.SQLUp, func(now time.Time) {
		p.sqlUp = true
		p.emit(EventSQLUp, now)
	})
}

func (p *Process) bootReadOnly(now time.Time) {
	p.enter(CatchingUp, EventCatchingUp, now)
	p.after(now, p.Delays.SQLUp, func(now time.Time) {
		p.sqlUp = true
		p.emit(EventReadOnlyUp, now)
	})
	if !p.Faults.NeverCatchUp {
		p.after(now, p.Delays.SQLUp+p.Delays.CatchUp, p.finishCatchUp)
	}
}

func (p *Process) finishCatchUp(now time.Time) {
	if p.state == CatchingUp && p.Faults.DDLRestart {
		p.Exit(ExitRestart, now)
		return
	}
	p.becomeReady(now)
}

func (p *Process) becomeReady(now time.Time) {
	if p.state == CatchingUp {
		p.enter(ReadyToPromote, EventReadyToPromote, now)
	}
}

func (p *Process) fence(now time.Time) {
	if p.Faults.CrashBeforeFence {
		p.Exit(ExitAbort, now)
		return
	}
	if _, ok := p.Catalog.open(p.Generation, p.Version, now); !ok {
		p.sleep(now)
		return
	}
	p.emit(EventFence, now)
	if p.Faults.CrashAfterFence {
		p.Exit(ExitAbort, now)
		return
	}
	p.Exit(ExitRestart, now)
}

func (p *Process) sleep(now time.Time) {
	p.halt()
	p.asleep = true
	p.emit(EventFenced, now)
}

func (p *Process) halt() {
	p.state, p.bound, p.sqlUp, p.timers = Initializing, false, false, nil
}

// nextTimer returns the earliest timer and its index. Noticing a fence has index
// -1: it follows from the catalog, which other processes change.
func (p *Process) nextTimer() (next timer, index int) {
	index = -1
	for i, t := range p.timers {
		if index < 0 || t.at.Before(next.at) {
			next, index = t, i
		}
	}
	if p.state == Initializing {
		return next, index
	}
	fence, fenced := p.Catalog.fenceOf(p.Generation, p.token)
	noticed := fence.at.Add(p.Delays.Notice)
	switch {
	case !fenced, index >= 0 && next.at.Before(noticed):
		return next, index
	case fence.token.Generation == p.Generation:
		return timer{noticed, func(now time.Time) { p.Exit(ExitAbort, now) }}, -1
	default:
		return timer{noticed, p.sleep}, -1
	}
}

func (p *Process) after(now time.Time, delay time.Duration, fire func(time.Time)) {
	p.timers = append(p.timers, timer{at: now.Add(delay), fire: fire})
}

func (p *Process) enter(state State, kind EventKind, now time.Time) {
	p.state = state
	p.emit(kind, now)
}

func (p *Process) emit(kind EventKind, now time.Time) {
	if p.OnEvent != nil {
		p.OnEvent(Event{Kind: kind, Generation: p.Generation, At: now})
	}
}
