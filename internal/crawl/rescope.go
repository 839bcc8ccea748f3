package crawl

import (
	"context"
	"errors"

	"github.com/renderscope/renderscope/internal/store"
)

// Rescoped says what new rules change in a stored crawl.
type Rescoped struct {
	store.Changes
	// Unread holds the pages that kept no content, so that changed page rules could not be tried on
	// them. Nor can the links of the pages in Queued be known.
	Unread store.Group
	// Warnings name the rules that match nothing.
	Warnings []string
}

// Rescope applies the options to a stored crawl in one transaction, which a dry run rolls back with
// all else that the caller has not committed. It makes no request, so it uses no Visitor, Fetcher,
// Checker or Opener.
func Rescope(ctx context.Context, o Options, change Change, dryRun bool) (Rescoped, error) {
	return Rescoped{}, errors.ErrUnsupported
}

// Update is Run for a new pass over a stored crawl. It keeps the pages whose sitemap lastmod is
// unchanged, visits all others, and at the end drops what it did not reach. Run finishes an update
// that was interrupted.
func Update(ctx context.Context, o Options, change Change) (Summary, error) {
	return Summary{}, errors.ErrUnsupported
}
