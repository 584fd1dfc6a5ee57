package rig

import (
	"context"
	"fmt"
	"time"
)

// Patience is how long a wait lasts. It is far more than anything takes, so that a busy machine fails no test.
const Patience = 3 * time.Minute

// Eventually calls check until it returns nil. It gives up with check's last error.
func Eventually(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var last error
	for pause := 20 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) {
		err := check(ctx)
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting: %w", last)
		case <-time.After(pause):
		}
	}
}
