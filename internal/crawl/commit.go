package crawl

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/renderscope/renderscope/internal/fetch"
	"github.com/renderscope/renderscope/internal/store"
)

// The rules under which the site's own directives are recorded.
const (
	ruleSiteNoIndex  = "robots.noindex: the page says noindex"
	ruleSiteNoFollow = "robots.nofollow: the page says nofollow"
)

// commit ends a unit, and writes all its hops into the open transaction.
func (e *engine) commit(u *unit) {
	for i, h := range u.hops {
		entry, _ := e.File.Lookup(h.url)
		// Of several visits to one URL, the last stands.
		if !h.passing && u.lastVisit(h.url) == h {
			e.storePage(entry, h, e.summarise(u, h))
			delete(e.claims, h.url)
		}
		if h.result.Redirect != nil {
			e.storeRedirect(u, i, entry)
		}
	}
	e.settle()

	delete(e.units, u.head.ID)
	e.frontier.Close(u.head.Host)
	for _, waiter := range u.waiters {
		waiter.waitsFor = nil
	}
	for _, waiter := range u.waiters {
		e.proceed(waiter)
	}
}

func (u *unit) lastVisit(url string) *hop {
	for _, h := range slices.Backward(u.hops) {
		if h.url == url {
			return h
		}
	}
	return nil
}

// summarise makes the line of the inventory for a hop.
func (e *engine) summarise(u *unit, h *hop) store.Result {
	res := h.result
	r := store.Result{Status: res.Status, MIME: res.MIME, SetsCookies: h.setsCookies()}
	if res.Redirect != nil {
		r.Redirect = cmp.Or(h.target.url, res.Redirect.To)
	}
	switch last := u.hops[len(u.hops)-1]; {
	case res.Fault != nil:
		r.Error, r.Detail = string(res.Fault.Kind), res.Fault.Detail
	case h.url == u.head.URL && len(u.hops) > maxRedirects && last.result.Redirect != nil:
		r.Error, r.Detail = string(fetch.TooManyRedirects), fmt.Sprintf("it still redirects after %d hops", maxRedirects)
	}
	p := res.Page
	if p == nil {
		return r
	}
	r.NoIndexRule = p.NoIndexRule
	if p.Robots.NoIndex && !e.Robots.IgnoreNoIndex {
		r.NoIndexRule = cmp.Or(r.NoIndexRule, ruleSiteNoIndex)
	}
	if p.Robots.NoFollow && !e.Robots.IgnoreNoFollow {
		r.NoFollowRule = ruleSiteNoFollow
	}
	if h.keepsContent() {
		r.Title = p.Rendered.Title
		if len(p.Rendered.H1) > 0 {
			r.H1 = p.Rendered.H1[0]
		}
		r.Indexed = r.NoIndexRule == "" && r.Error == "" && r.Redirect == "" && res.Status/100 == 2
	}
	return r
}

// storePage marks a URL as done, and stores its page and links.
func (e *engine) storePage(entry store.Entry, h *hop, result store.Result) {
	entry = e.File.Finish(entry.URL, result)
	e.progress.Done++
	e.progress.Visited++
	if result.Error != "" || result.Status >= http.StatusBadRequest {
		e.progress.Errors++
	}
	var edges []store.Edge
	if p := h.result.Page; p != nil {
		if entry.Depth != h.Depth || e.Rules != h.rules {
			h.links = judgeLinks(e.Rules, entry.URL, entry.Depth, p.Links)
		}
		rule := noFollowRule(entry, result)
		edges = make([]store.Edge, 0, len(p.Links))
		for i, link := range p.Links {
			if to := e.acceptLink(entry, h.links[i], cmp.Or(link.NoFollowRule, rule)); to.ID != 0 {
				edges = append(edges, store.Edge{Link: link, To: to.ID, Target: to.URL})
			}
		}
	}
	e.File.PutPage(entry.ID, h.result, h.content, edges)
}

// storeRedirect records the redirect of the unit's hop i, and offers its target.
func (e *engine) storeRedirect(u *unit, i int, entry store.Entry) {
	h := u.hops[i]
	stored := store.Hop{Location: h.result.Redirect.To, Status: h.result.Status, Kind: string(h.result.Redirect.Kind)}
	if h.target.Action != "" {
		stored.To = e.accept(h.target.from(entry.ID)).ID
		cameFrom := slices.ContainsFunc(u.hops[:i+1], func(past *hop) bool { return past.url == h.target.url })
		stored.RoundTrip = cameFrom && u.lastVisit(h.target.url).result.Redirect == nil
	}
	e.File.PutHop(entry.ID, stored)
	// The hop was judged by what the chain knew, and the URL may have been reached better since.
	e.stale = append(e.stale, entry.URL)
}
