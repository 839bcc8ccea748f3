package crawl

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/renderscope/renderscope/internal/fetch"
	"github.com/renderscope/renderscope/internal/page"
	"github.com/renderscope/renderscope/internal/store"
	"github.com/renderscope/renderscope/internal/testsite"
	"github.com/renderscope/renderscope/internal/visit"
	"github.com/renderscope/renderscope/scope"
)

const site = "http://a.test"

// A tester is a *testing.T, a *testing.B or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t tester, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func entries(texts ...string) (list []scope.Entry) {
	for _, text := range texts {
		list = append(list, scope.Entry{Text: text})
	}
	return list
}

// A rig runs crawls into one file: the first creates it, and later ones resume it.
type rig struct {
	Options
	t       tester
	path    string
	scope   scope.Options
	created bool
	notices []string
}

func newRig(t tester, dir string, visitor visit.Visitor) *rig {
	return &rig{
		Options: Options{Start: []string{site + "/"}, Visitor: visitor, Intensity: 5, Robots: Robots{Ignore: true}},
		t:       t, path: filepath.Join(dir, "test.crawl"),
	}
}

// serve returns a server, and a rig that crawls it over HTTP without Chrome.
func serve(t *testing.T) (*testsite.Site, *rig) {
	server := testsite.New(t)
	r := newRig(t, t.TempDir(), nil)
	r.connect(t, server.ConnectTo())
	return server, r
}

func (r *rig) connect(t *testing.T, connectTo ...string) {
	client, err := fetch.New(fetch.Options{Start: r.Start, ConnectTo: connectTo})
	check(t, err)
	t.Cleanup(client.Close)
	rules, err := page.NewRules(page.Options{})
	check(t, err)
	r.Visitor, r.Fetcher, r.Robots.Ignore = visit.NewLocal(client, nil, rules), client, false
}

func (r *rig) open() *store.Writer {
	open := store.Resume
	if !r.created {
		r.created = true
		open = func(ctx context.Context, path string) (*store.Writer, error) {
			return store.Create(ctx, path, store.Meta{})
		}
	}
	file, err := open(context.Background(), r.path)
	check(r.t, err)
	return file
}

// options opens the file, which the caller closes.
func (r *rig) options() Options {
	o := r.Options
	r.scope.Start, r.scope.URLList = entries(o.Start...), entries(o.URLList...)
	var err error
	o.Rules, err = scope.New(r.scope)
	check(r.t, err)
	o.Notice = func(text string) { r.notices = append(r.notices, text) }
	o.File = r.open()
	return o
}

func (r *rig) try(ctx context.Context) (Summary, error) {
	o := r.options()
	defer func() { check(r.t, o.File.Close()) }()
	return Run(ctx, o)
}

func (r *rig) run() Summary {
	r.t.Helper()
	summary, err := r.try(context.Background())
	check(r.t, err)
	return summary
}

func (r *rig) wantNotice(part string) {
	r.t.Helper()
	if !slices.ContainsFunc(r.notices, func(n string) bool { return strings.Contains(n, part) }) {
		r.t.Fatalf("no notice has %q: %q", part, r.notices)
	}
}

// table reads a table as sorted lines, without the site's origin.
func table[T any](r *rig, rows func(*store.Reader, context.Context) iter.Seq2[T, error], line func(T) string) (lines []string) {
	file, err := store.Open(context.Background(), r.path)
	check(r.t, err)
	defer file.Close()
	for row, err := range rows(file, context.Background()) {
		check(r.t, err)
		lines = append(lines, strings.Join(strings.Fields(strings.ReplaceAll(line(row), site, "")), " "))
	}
	slices.Sort(lines)
	return lines
}

// wantURLs compares the inventory with lines of URL, depth, and status or reason.
func (r *rig) wantURLs(want ...string) {
	r.t.Helper()
	slices.Sort(want)
	equal(r.t, table(r, (*store.Reader).URLs, func(u store.URL) string {
		switch u.State {
		case store.Crawled:
			return fmt.Sprintln(u.URL, u.Depth, u.Status, u.Redirect, u.Error)
		case store.Skipped:
			return fmt.Sprintln(u.URL, u.Depth, u.Reason)
		default:
			return fmt.Sprintln(u.URL, u.Depth, u.State)
		}
	}), want)
}

func (r *rig) row(url string) store.URL {
	file, err := store.Open(context.Background(), r.path)
	check(r.t, err)
	defer file.Close()
	row, _, err := file.URL(context.Background(), url)
	check(r.t, err)
	return row
}

// wantLog compares the server's log, in any order, with paths on the site or hosts with paths.
func wantLog(t *testing.T, server *testsite.Site, want ...string) {
	t.Helper()
	var got []string
	for _, req := range server.Log() {
		got = append(got, strings.TrimPrefix(req.String(), "a.test"))
	}
	slices.Sort(got)
	slices.Sort(want)
	equal(t, got, want)
}

func linksTo(hrefs ...string) string {
	html := "<!doctype html><title>Title</title>"
	for _, href := range hrefs {
		html += `<a href="` + href + `">link</a>`
	}
	return html
}

// visitor makes a function of a URL without the site's origin into a Visitor.
type visitor func(ctx context.Context, path string) *visit.Result

func (v visitor) Visit(ctx context.Context, job visit.Job) (*visit.Result, error) {
	return v(ctx, strings.TrimPrefix(job.URL, site)), ctx.Err()
}

func pageWith(paths ...string) *visit.Result {
	res := &visit.Result{Status: 200, Page: &page.Page{}}
	for _, path := range paths {
		if strings.HasPrefix(path, "/") {
			path = site + path
		}
		res.Page.Links = append(res.Page.Links, page.Link{URL: path, Text: "link", Kind: page.KindAnchor, SeenIn: page.InBoth})
	}
	return res
}

func redirectTo(path string) *visit.Result {
	return &visit.Result{Status: 301, Redirect: &visit.Redirect{To: site + path, Kind: visit.KindHTTP}}
}
