package crawl

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/renderscope/renderscope/internal/fetch"
	"github.com/renderscope/renderscope/internal/robots"
	"github.com/renderscope/renderscope/internal/store"
	"github.com/renderscope/renderscope/internal/weburl"
	"github.com/renderscope/renderscope/scope"
)

const (
	robotsRedirects  = 5
	robotsTimeout    = 10 * time.Second
	maxRobotsFetches = 64
)

// An origin holds what one scheme, host and port says about robots. It is asked once in each run.
type origin struct {
	answered bool
	waiters  []*unit
	// rules is nil when there is no file to obey.
	rules *robots.Rules
	// denial is the rule that forbids everything, because the file could not be read.
	denial string
	// silence is the fault of an origin that gave no response at all.
	silence *fetch.Fault
}

func originOf(url string) string {
	u, _ := weburl.Parse(url) // The scope rules let no other kind be crawled.
	return u.Origin()
}

// admitRobots is the part of admit that robots.txt has a say in.
func (e *engine) admitRobots(u *unit) bool {
	if e.Robots.Ignore {
		return true
	}
	o := e.origin(u.next)
	switch {
	case !o.answered:
		o.waiters = append(o.waiters, u)
	case o.silence != nil && cannotConnect(o.silence):
		// A link to a dead host is a broken link, and no matter for robots.txt.
		e.giveUp(u, o.silence)
	case o.denial != "":
		e.refuse(u, scope.ReasonRobotsUnavailable, o.denial)
	case o.rules == nil:
		return true
	default:
		verdict := o.rules.Test(u.next.url)
		if verdict.Allowed {
			return true
		}
		e.refuse(u, scope.ReasonRobots, fmt.Sprintf("robots.txt:%d: %s", verdict.Line, verdict.Text))
	}
	return false
}

func cannotConnect(fault *fetch.Fault) bool {
	switch fault.Kind {
	case fetch.BadURL, fetch.DNS, fetch.Refused, fetch.Unreachable, fetch.TLS, fetch.PrivateAddress, fetch.Proxy:
		return true
	default:
		return false
	}
}

// origin returns the origin of a hop, and has its robots.txt fetched if it is new.
func (e *engine) origin(h *hop) *origin {
	name, host := originOf(h.url), h.host
	if o := e.origins[name]; o != nil {
		return o
	}
	o := &origin{}
	e.origins[name] = o
	e.asking++

	fetcher, agent, slots := e.Fetcher, e.Robots.Agent, e.robotsSlots
	e.tasks = append(e.tasks, func(ctx context.Context) func() {
		slots <- struct{}{}
		defer func() { <-slots }()
		url := name + "/robots.txt"
		resp, err := fetchRobots(ctx, fetcher, url)
		answer := readRobots(url, resp, agent)
		return func() {
			e.asking--
			if e.fail(err); err == nil {
				e.storeRobots(name, resp)
				e.applyRobots(o, host, answer)
			}
		}
	})
	return o
}

func fetchRobots(ctx context.Context, fetcher Fetcher, url string) (fetch.Response, error) {
	for tries := 1; ; tries++ {
		// The byte beyond the limit lets the parser tell a cut line from a whole one.
		req := fetch.Request{URL: url, Timeout: robotsTimeout, MaxSize: robots.MaxSize + 1, Truncate: true}
		resp, err := fetcher.Follow(ctx, req, robotsRedirects)
		limit := maxTries(resp.Status, resp.Fault)
		if resp.Status/100 == 5 {
			limit = max(limit, 3)
		}
		if err != nil || tries >= limit {
			return resp, err
		}
		asked, _ := fetch.RetryAfter(resp.Header, time.Now())
		select {
		case <-time.After(max(retryDelay(tries), min(asked, robotsTimeout))):
		case <-ctx.Done():
			return resp, ctx.Err()
		}
	}
}

// readRobots applies RFC 9309, section 2.3.1: a file that is not there allows everything, and one that
// cannot be had allows nothing. A 429 counts as the latter.
func readRobots(url string, resp fetch.Response, agent string) origin {
	o := origin{answered: true}
	switch fault := resp.Fault; {
	case resp.Status == http.StatusTooManyRequests || resp.Status/100 == 5:
		o.denial = fmt.Sprintf("robots.txt answered %d, which forbids everything", resp.Status)
	case resp.Status >= http.StatusMultipleChoices:
	case fault != nil:
		o.denial = fmt.Sprintf("robots.txt could not be read (%s), which forbids everything", fault.Kind)
		if resp.Status == 0 && resp.URL == url {
			o.silence = fault
		}
	default:
		o.rules = robots.Parse(resp.Body).For(agent)
	}
	return o
}

func (e *engine) storeRobots(origin string, resp fetch.Response) {
	stored := store.Robots{Status: resp.Status}
	if resp.Fault != nil {
		stored.Error = string(resp.Fault.Kind)
	} else if resp.Status/100 == 2 {
		stored.Body = resp.Body
	}
	e.File.SetRobots(origin, stored)
}

func (e *engine) applyRobots(o *origin, host string, answer origin) {
	waiters := o.waiters
	*o = answer
	if o.rules != nil {
		delay, pace := o.rules.CrawlDelay(), e.frontier.Pace(host)
		if delay > pace.Interval() {
			e.notice("Rate: one page every %s on %s, as its robots.txt asks (Crawl-delay). If the site is yours, setting robots.obey to false lifts this.", delay, host)
		}
		pace.AtLeast(delay)
	}
	for _, u := range waiters {
		e.proceed(u)
	}
}
