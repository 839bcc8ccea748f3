package crawl

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/renderscope/renderscope/internal/page"
	"github.com/renderscope/renderscope/internal/store"
	"github.com/renderscope/renderscope/internal/weburl"
	"github.com/renderscope/renderscope/scope"
)

// An offer is one way of reaching a URL, and what the rules make of it.
type offer struct {
	url string
	store.Decision
}

func newOffer(d scope.Decision, depth int, parent int64, source store.Source) offer {
	return offer{d.URL, store.Decision{
		Action: d.Action, Reason: d.Reason, Rule: d.Rule, Internal: d.Internal, Follow: d.Follow, Index: d.Index,
		FollowRule: d.NoFollowRule, Depth: depth, Parent: parent, Source: source,
	}}
}

// accept merges an offer into the inventory, and queues its URL if that is now to be crawled. It
// returns the entry, which has the id 0 for a URL that the rules remove.
func (e *engine) accept(o offer) store.Entry {
	if o.Action == scope.Remove {
		return store.Entry{}
	}
	old, known := e.File.Lookup(o.url)
	if !known {
		if o.Action != scope.Crawl {
			return e.File.Add(o.url, hostOf(o.url), o.Decision, store.Idle)
		}
		entry := e.File.Add(o.url, hostOf(o.url), o.Decision, store.Waiting)
		e.wake(entry.Host)
		return entry
	}
	if old.Seen {
		if o.Decision = merge(old.Decision, o.Decision); o.Decision == old.Decision {
			return old
		}
	}
	entry := e.File.Decide(o.url, o.Decision)
	switch {
	case entry.Action != scope.Crawl:
	case entry.Done:
		if entry.Depth != old.Depth || entry.Follow != old.Follow || entry.Start != old.Start {
			e.stale = append(e.stale, entry.URL)
		}
	case entry.Mark == store.Idle && !entry.Barred:
		e.File.SetMark(entry.URL, store.Waiting, 0)
		e.wake(entry.Host)
	}
	return entry
}

// merge joins two decisions for one URL. Apart from Parent, which stays with the first of two equals,
// the result does not depend on their order or grouping: that is what makes a crawl repeatable.
func merge(a, b store.Decision) store.Decision {
	if a.Action != b.Action {
		if rank(a.Action) > rank(b.Action) {
			return a
		}
		return b
	}
	best := a
	if cmp.Or(cmp.Compare(b.Depth, a.Depth), cmp.Compare(sourceRank(b.Source), sourceRank(a.Source)),
		cmp.Compare(b.Reason, a.Reason), cmp.Compare(b.Rule, a.Rule)) < 0 {
		best = b
	}
	best.Internal, best.Start = a.Internal || b.Internal, a.Start || b.Start
	best.Follow, best.Index = a.Follow || b.Follow, a.Index || b.Index
	best.FollowRule = min(a.FollowRule, b.FollowRule)
	return best
}

func rank(action scope.Action) int {
	switch action {
	case scope.Crawl:
		return 2
	case scope.Check:
		return 1
	default:
		return 0
	}
}

// sourceRank puts redirects last. A redirect adds no depth, so a loop could otherwise make a URL its
// own ancestor.
func sourceRank(source store.Source) int {
	switch source {
	case store.FromStart:
		return 0
	case store.FromSeed:
		return 1
	case store.FromList:
		return 2
	case store.FromLink:
		return 3
	default:
		return 4
	}
}

// hostOf is the name that pacing and limits go by: the host, with its port unless that is the default.
func hostOf(url string) string {
	u, _ := weburl.Parse(url) // The rules remove what does not parse.
	return u.Authority()
}

func (e *engine) wake(host string) {
	if !e.solo {
		e.frontier.Wake(host)
	}
}

// judgeLinks asks the rules about each link of a page. It runs on any goroutine.
func judgeLinks(rules *scope.Rules, from string, depth int, links []page.Link) []scope.Decision {
	decisions := make([]scope.Decision, len(links))
	for i, link := range links {
		decisions[i] = rules.Decide(scope.Link{URL: link.URL, From: from, Depth: depth + 1})
	}
	return decisions
}

// acceptLink offers the target of a link. A rule that keeps the link from being followed turns a
// crawl into a skip, and leaves other actions as they are.
func (e *engine) acceptLink(from store.Entry, d scope.Decision, noFollowRule string) store.Entry {
	if noFollowRule != "" && d.Action == scope.Crawl {
		d = scope.Decision{URL: d.URL, Action: scope.Skip, Internal: d.Internal, Reason: scope.ReasonNoFollow, Rule: noFollowRule}
	}
	return e.accept(newOffer(d, from.Depth+1, from.ID, store.FromLink))
}

// noFollowRule says why the links of a page are not followed, and is empty if they are.
func noFollowRule(entry store.Entry, result store.Result) string {
	switch {
	case result.Status >= http.StatusBadRequest:
		return fmt.Sprintf("linked from an error page (%d)", result.Status)
	case result.NoFollowRule != "":
		return result.NoFollowRule
	case !entry.Follow:
		return cmp.Or(entry.FollowRule, entry.Rule, string(scope.ReasonNoFollowRule))
	default:
		return ""
	}
}

// settle offers the stored links and redirects of stale URLs again, until no decision improves.
func (e *engine) settle() {
	for len(e.stale) > 0 {
		entry, _ := e.File.Lookup(e.stale[0])
		e.stale = e.stale[1:]

		rule := noFollowRule(entry, e.File.Result(entry.ID))
		for _, link := range e.File.Edges(entry.ID) {
			d := e.Rules.Decide(scope.Link{URL: link.Target, From: entry.URL, Depth: entry.Depth + 1, AsSent: true})
			e.acceptLink(entry, d, cmp.Or(link.NoFollowRule, rule))
		}
		for _, hop := range e.File.Hops(entry.ID) {
			if !hop.RoundTrip {
				e.accept(e.judgeRedirect([]offer{{entry.URL, entry.Decision}}, hop.Target, true).from(entry.ID))
			}
		}
	}
}

// reofferAll offers every stored link again, for when the rules have widened.
func (e *engine) reofferAll() {
	for entry := range e.File.Finished() {
		e.stale = append(e.stale, entry.URL)
		e.settle()
	}
}

func (o offer) from(parent int64) offer {
	o.Parent = parent
	return o
}
