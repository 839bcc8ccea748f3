package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// untilInterrupt returns a context that the first SIGINT or SIGTERM ends.
func untilInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// watchInterrupts calls first on the first SIGINT or SIGTERM, and ends the context on the second.
// A third kills the process. The returned function ends the watch.
func watchInterrupts(ctx context.Context, first func()) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	var watching sync.WaitGroup
	watching.Go(func() {
		defer signal.Stop(signals)
		for _, react := range []func(){first, cancel} {
			select {
			case <-signals:
				react()
			case <-ctx.Done():
				return
			}
		}
	})
	return ctx, func() {
		cancel()
		watching.Wait()
	}
}
