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

// refresh records the redirect that a page's refresh would make soon, if any.
func (l *Local) refresh(job Job, r *Result, p *page.Page, cookies []render.Cookie) {
	if p.Refresh != nil && p.Refresh.Delay <= page.RedirectDelay {
		l.leave(job, r, Redirect{To: p.Refresh.URL, Kind: KindRefresh}, cookies)
	}
}

// leave records a navigation as the result's redirect, and reports whether it is one. A change of
// hash is not, nor is a reload that would send the same cookies, and so get the same page.
func (l *Local) leave(job Job, r *Result, nav Redirect, held []render.Cookie) bool {
	to, cookies := normal(nav.To), l.chainCookies(held)
	fromDocument, fromHash, _ := strings.Cut(normal(job.URL), "#")
	if toDocument, toHash, hasHash := strings.Cut(to, "#"); toDocument == fromDocument {
		if hasHash && toHash != fromHash || slices.Equal(cookies, l.chainCookies(job.Cookies)) {
			return false
		}
		to = job.URL
	}
	r.Redirect, r.Cookies = &Redirect{To: to, Kind: nav.Kind}, cookies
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
