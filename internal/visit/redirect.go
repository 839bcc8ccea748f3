package visit

import (
	"slices"
	"strings"

	"github.com/renderscope/renderscope/internal/fetch"
	"github.com/renderscope/renderscope/internal/fetch/cookie"
	"github.com/renderscope/renderscope/internal/page"
	"github.com/renderscope/renderscope/internal/weburl"
	"github.com/renderscope/renderscope/render"
)

// refreshOf is the navigation that a page's refresh would make soon, if any.
func refreshOf(p *page.Page, resp fetch.Response) *render.Navigation {
	if p.Refresh == nil || p.Refresh.Delay > page.RedirectDelay {
		return nil
	}
	return &render.Navigation{URL: p.Refresh.URL, Refresh: true, Cookies: toRender(resp.Cookies)}
}

// leave records a navigation as the result's redirect, and reports whether it is one. A change of
// hash is not, nor is a reload that would send the same cookies, and so get the same page.
func (l *Local) leave(job Job, r *Result, nav *render.Navigation) bool {
	if nav == nil {
		return false
	}
	to, cookies := normal(nav.URL), l.chainCookies(nav.Cookies)
	fromDocument, fromHash, _ := strings.Cut(normal(job.URL), "#")
	if toDocument, toHash, hasHash := strings.Cut(to, "#"); toDocument == fromDocument {
		if hasHash && toHash != fromHash || slices.Equal(cookies, l.chainCookies(job.Cookies)) {
			return false
		}
		to = job.URL
	}
	r.Redirect, r.Cookies = &Redirect{To: to, Kind: KindScript}, cookies
	if nav.Refresh {
		r.Redirect.Kind = KindRefresh
	}
	return true
}

func normal(url string) string {
	if u, err := weburl.Parse(url); err == nil {
		return u.String()
	}
	return url
}

// chainCookies sorts cookies and leaves out the user's own, which every visit adds for itself.
func (l *Local) chainCookies(all []render.Cookie) []render.Cookie {
	own := l.client.Cookies()
	cookies := slices.DeleteFunc(toFetch(all), func(c fetch.Cookie) bool {
		return slices.ContainsFunc(own, func(o fetch.Cookie) bool {
			return o.Name == c.Name && o.Value == c.Value && o.Domain == c.Domain && o.Path == c.Path
		})
	})
	cookie.Sort(cookies)
	return toRender(cookies)
}

func toFetch(cookies []render.Cookie) (converted []fetch.Cookie) {
	for _, c := range cookies {
		converted = append(converted, fetch.Cookie(c))
	}
	return converted
}

func toRender(cookies []fetch.Cookie) (converted []render.Cookie) {
	for _, c := range cookies {
		converted = append(converted, render.Cookie(c))
	}
	return converted
}
