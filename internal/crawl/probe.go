package crawl

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/renderscope/renderscope/internal/visit"
	"github.com/renderscope/renderscope/internal/weburl"
	"github.com/renderscope/renderscope/scope"
)

// ProbeName is the last segment of the made-up URL that shows how a host says "not found".
const ProbeName = "renderscope-no-such-page-7f3a9c"

// probe visits a made-up URL on the host of a page that Chrome has rendered, once in a pass. The visit
// keeps the host's pace, and is no part of the inventory or the limits. Its redirect is not followed.
func (e *engine) probe(h *hop) {
	if e.probed[h.host] || h.result.Snapshot == nil || h.result.Status != http.StatusOK || e.Sitemaps.Only || e.stopping {
		return
	}
	url := e.probeURL(h.url)
	if url == "" {
		return
	}
	if e.probed[h.host] = true; e.File.HasProbe(h.host) {
		return
	}
	pace, now := e.frontier.Pace(h.host), time.Now()
	wait := max(pace.Ready().Sub(now), 0)
	pace.Start(now.Add(wait))
	e.visiting++

	visitor, stop, host, gap := e.Visitor, e.Stop, h.host, pace.Interval()
	e.tasks = append(e.tasks, func(ctx context.Context) func() {
		var res *visit.Result
		var err error
		select {
		case <-time.After(wait):
			res, err = visitor.Visit(ctx, visit.Job{URL: url, Gap: gap})
		case <-stop:
		case <-ctx.Done():
		}
		return func() {
			if e.visiting--; err != nil {
				e.fail(fmt.Errorf("visit %s: %w", url, err))
			} else if res != nil {
				e.File.PutProbe(host, url, res)
			}
		}
	})
}

// probeURL makes up a URL at the root, or else beside a page. It is empty if the scope rules or
// robots.txt forbid both.
func (e *engine) probeURL(page string) string {
	base, _ := weburl.Parse(page) // It has been visited.
	for _, ref := range []string{"/" + ProbeName, ProbeName} {
		u, err := base.Resolve(ref)
		if err != nil || e.Rules.Decide(scope.Link{URL: u.String(), AsSent: true}).Action != scope.Crawl {
			continue
		}
		if e.Robots.Ignore {
			return u.String()
		}
		o := e.origin(page)
		if reason, _ := o.forbids(u.String()); o.answered && reason == "" {
			return u.String()
		}
	}
	return ""
}
