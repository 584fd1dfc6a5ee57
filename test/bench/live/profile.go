package live

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"github.com/function-materialize/function-materialize/test/rig"
)

// cpuByProgram returns the CPU time that each part of the rig has used so far. A Job counts once it has ended.
func cpuByProgram(r *rig.Rig) (map[string]time.Duration, error) {
	stat := func(proc procfs.Proc, err error) (procfs.ProcStat, error) {
		if err != nil {
			return procfs.ProcStat{}, err
		}
		return proc.Stat()
	}
	const tick = 10 * time.Millisecond // The unit of /proc.
	own := func(s procfs.ProcStat) time.Duration { return time.Duration(s.UTime+s.STime) * tick }

	self, err := stat(procfs.Self())
	used := map[string]time.Duration{"simulators": own(self), "jobs": time.Duration(self.CUTime+self.CSTime) * tick}
	for _, p := range r.Processes() {
		program, statErr := stat(procfs.NewProc(p.PID()))
		used[filepath.Base(p.Path)], err = own(program), errors.Join(err, statErr)
	}
	return used, err
}

// slowestMoveRequest returns the longest that the API server took to answer a Job that moved a Service.
func slowestMoveRequest(r *rig.Rig, since time.Time, subjects []*subject) (time.Duration, error) {
	var slowest time.Duration
	for _, s := range subjects {
		requests, err := r.Requests(s.namespace)
		if err != nil {
			return 0, err
		}
		for _, request := range requests {
			byJob := strings.HasSuffix(request.User.Name, s.id.Handoff())
			if byJob && request.Verb == "patch" && request.Object.Resource == "services" && request.Received.After(since) {
				slowest = max(slowest, request.Time.Sub(request.Received))
			}
		}
	}
	return slowest, nil
}
