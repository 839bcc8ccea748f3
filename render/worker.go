package render

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// onWorker makes a new worker a realm of the page, so that its timers and requests count. Chrome holds
// the worker back for a session that chromedp does not serve. We open one that it does, put the page
// script in place, and let the worker go by dropping the first.
func (t *tab) onWorker(l *load, e *target.EventAttachedToTarget) {
	if l != nil {
		l.update(func() { l.starting++ })
	}
	t.tasks.spawn(func() {
		var worker *realm
		if l != nil {
			worker = t.attachWorker(l, e.TargetInfo.TargetID)
		}
		// These fail if the page has ended the worker already.
		if worker != nil {
			_ = run(t.ctx, worker.session, do(runtime.RunIfWaitingForDebugger, cdp.Empty{}))
		}
		_ = run(t.ctx, t.session, do(target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID}))
		if l == nil {
			return
		}
		l.update(func() {
			l.starting--
			l.turnover++
			l.requests.finish(network.RequestID(e.TargetInfo.TargetID))
			if worker != nil {
				l.realms = append(l.realms, worker)
			}
		})
	})
}

// attachWorker returns nil if the worker ends first.
func (t *tab) attachWorker(l *load, id target.ID) *realm {
	root, abandon := context.WithCancel(t.ctx)
	handle, detach := chromedp.NewContext(root, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(),
		chromedp.WithListener(func(event any) { l.update(func() { l.onActivity(event) }) }))
	stop := context.AfterFunc(l.lifetime, abandon)
	t.tasks.spawn(func() {
		<-handle.Done()
		stop()
		detach()
	})
	if _, err := chromedp.Call(handle, runtime.Evaluate, runtime.EvaluateParams{Expression: t.process.script}); err != nil {
		abandon()
		return nil
	}
	l.update(func() { l.guests++ })
	return &realm{session: chromedp.FromContext(handle).Target}
}
