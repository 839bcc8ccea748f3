// Package audit turns a crawl file into findings, grouped by cause. It needs neither the network nor
// Chrome, and parses no HTML.
package audit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/renderscope/renderscope/internal/store"
)

// A Check is one audit rule.
type Check struct {
	ID       string
	Group    string
	Severity Severity
	// Title names the fault. Why says what it costs the site, and Fix how to mend it.
	Title, Why, Fix string

	fails func(store.URL) bool
}

// Checks returns every check, group by group.
func Checks() []Check {
	return []Check{
		{
			ID: "status-4xx", Group: "Status", Severity: High, Title: "Broken page (4xx)",
			Why: "Visitors hit a dead end.", Fix: "Correct the links, or redirect the URL.",
			fails: func(u store.URL) bool { return u.Status/100 == 4 },
		},
		{
			ID: "status-5xx", Group: "Status", Severity: Critical, Title: "Server error (5xx)",
			Why: "Search engines drop pages that keep failing.", Fix: "Find the error in the server's log.",
			fails: func(u store.URL) bool { return u.Status/100 == 5 },
		},
	}
}

// Run audits a crawl file, finished or not.
func Run(ctx context.Context, r *store.Reader, o Options) (*Result, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	result := &Result{}
	checks := slices.DeleteFunc(Checks(), func(c Check) bool { return slices.Contains(o.Off, c.ID) })
	for u, err := range r.URLs(ctx) {
		if err != nil {
			return nil, err
		}
		for _, c := range checks {
			if u.State == store.Crawled && c.fails(u) {
				evidence := fmt.Sprintf("answers %d", u.Status)
				result.Causes = append(result.Causes, Cause{
					ID: fmt.Sprintf("%s:%.6x", c.ID, sha256.Sum256([]byte(u.URL))), Check: c, Severity: c.Severity,
					Summary: u.URL + " " + evidence, Findings: []Finding{{URL: u.URL, Evidence: evidence}}, Pages: []string{u.Parent},
				})
			}
		}
	}
	slices.SortStableFunc(result.Causes, func(a, b Cause) int { return int(b.Severity - a.Severity) })
	return result, nil
}
