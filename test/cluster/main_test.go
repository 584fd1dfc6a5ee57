// Package cluster tests the function under real Crossplane, on the rig.
//
// Tests share one control plane and have a namespace each. One that disturbs
// Crossplane or the function does not call t.Parallel, and so runs alone.
package cluster

import (
	"context"
	"flag"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/function-materialize/function-materialize/test/rig"
)

var (
	sharedRig   *rig.Rig
	startShared = sync.OnceValue(func() (err error) {
		sharedRig, err = rig.Start(context.Background(), rig.Options{CertManager: true, OwnerRights: os.Getenv("CI") != ""})
		return err
	})
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so more run at once than there are cores, unless -parallel says otherwise.
	testing.Init()
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	code := m.Run()
	switch {
	case sharedRig == nil:
	case code == 0:
		sharedRig.Stop()
	default:
		sharedRig.Halt()
		fmt.Fprintln(os.Stderr, "The rig's logs are in", sharedRig.Dir)
	}
}

// shared returns the package's rig, which starts when a test first needs it.
func shared(t *testing.T) *rig.Rig {
	t.Helper()
	rig.Require(t)
	if err := startShared(); err != nil {
		t.Fatal(err)
	}
	return sharedRig
}
