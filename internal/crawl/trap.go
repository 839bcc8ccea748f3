package crawl

import (
	"slices"

	"github.com/renderscope/renderscope/internal/trap"
	"github.com/renderscope/renderscope/scope"
)

// maxReplayed is how many stored pages the trap guard of a resumed run learns from. Its own memory is
// bounded too, and the bars that it has made stay in the file.
const maxReplayed = 5000

// standingBars returns the reason of the trap guard's bars, unless other keep_params may lift them.
func (e *engine) standingBars() scope.Reason {
	meta := e.File.Meta()
	if slices.Equal(meta.KeepParams, e.KeepParams) {
		return scope.ReasonTrap
	}
	meta.KeepParams = e.KeepParams
	e.File.SetMeta(meta)
	return ""
}

func (e *engine) restoreGuard() {
	for s := range e.File.Samples(maxReplayed) {
		e.guard.Observe(s.URL, e.linkingPage(s.Decision), s.Title+" "+s.Text, s.Links)
	}
}

// judgeTrap asks the guard about the first URL of a unit. Redirects have a limit of their own.
func (e *engine) judgeTrap(u *unit) trap.Verdict {
	if len(u.hops) > 0 || u.head.Reason == scope.ReasonURLList || e.offline {
		return trap.Verdict{}
	}
	return e.guard.Admit(u.head.URL, e.linkingPage(u.head.Decision))
}

// observe shows the guard a page that has been stored.
func (e *engine) observe(from *unit, h *hop) {
	if h.result.Page == nil || h.result.Redirect != nil {
		return
	}
	links := make([]string, 0, len(h.links))
	for _, d := range h.links {
		if d.Internal && d.Action != scope.Remove {
			links = append(links, d.URL)
		}
	}
	p := h.result.Page
	e.guard.Observe(h.url, e.linkingPage(from.head.Decision), p.Rendered.Title+" "+p.Text, links)
}
