package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/renderscope/renderscope/internal/store"
	"github.com/renderscope/renderscope/internal/visit"
)

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	check(t, err)
	check(t, w.Close())
	return packed.String()
}

func (r *rig) sitemaps() []string {
	return table(r, (*store.Reader).Sitemaps, func(s store.Sitemap) string {
		return fmt.Sprintln(s.URL, s.Source, s.Status, s.Redirect, s.Error)
	})
}

func TestSitemapsAreJudgedByTheirBytes(t *testing.T) {
	server, r := serve(t)
	r.withSitemaps()
	server.Serve("a.test/robots.txt", "text/plain", "User-agent: *\nDisallow: /private\nSitemap: "+site+"/old.xml")
	server.Redirect("a.test/old.xml", "/index.xml", 301)
	server.Serve("a.test/index.xml", "text/xml", sitemapIndex("/index.xml", "/gz", "/text", "/rss", "/html", "/cut", "/gone", "/private"))
	server.Serve("a.test/gz", "text/html", gzipped(t, urlset("/p/gz")))
	server.Serve("a.test/text", "text/plain", site+"/p/text\n")
	server.Serve("a.test/rss", "text/xml", "<rss><channel><item><link>"+site+"/p/rss</link></item></channel></rss>")
	server.HTML("a.test/html", linksTo("/p/html"))
	server.Serve("a.test/cut", "text/xml", strings.TrimSuffix(urlset("/p/cut"), "</urlset>"))
	server.HTML("a.test/", linksTo())
	server.HTML("a.test/p/*", linksTo())

	summary := r.run()
	r.wantURLs("/ 0 200", "/p/gz 1 200", "/p/text 1 200", "/p/rss 1 200", "/p/cut 1 200")
	equal(t, r.sitemaps(), []string{
		"/cut index 200 truncated", "/gone index 404 status", "/gz index 200", "/html index 200 not-sitemap", "/index.xml robots 200 loop",
		"/old.xml robots 301 /index.xml", "/private index 0 robots", "/rss index 200", "/sitemap.xml guess 404 status", "/text index 200",
	})
	equal(t, []int{server.Count("a.test/index.xml"), server.Count("a.test/private"), len(summary.Warnings), summary.Listed}, []int{1, 0, 5, 4})
}

func TestSitemapNestingIsBounded(t *testing.T) {
	server, r := serve(t)
	r.withSitemaps()
	server.HTML("a.test/", linksTo())
	server.Handle("a.test/sitemap.xml*", func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprint(w, sitemapIndex(req.URL.Path+"x"))
	})
	r.run()
	equal(t, server.Count("a.test/sitemap.xml*"), maxSitemapNesting)
	equal(t, r.sitemaps()[maxSitemapNesting], "/sitemap.xmlxxxxx index 0 too-deep")
}

func TestGivenURLsThatAreSitemapsAreRead(t *testing.T) {
	server, r := serve(t)
	r.Sitemaps, r.Start, r.Seeds = Sitemaps{Opener: r.client}, []string{site + "/map"}, []string{site + "/packed"}
	server.Serve("a.test/map", "application/xml", urlset("/1"))
	server.Serve("a.test/packed", "application/gzip", gzipped(t, urlset("/2")))
	r.run()
	wantLog(t, server, "/robots.txt", "/map", "/packed", "/packed", "/1", "/2")
	equal(t, r.rescope(Change{}, false).LeftInventory.Count, 0)
}

func TestSitemapsOnly(t *testing.T) {
	server, r := serve(t)
	r.withSitemaps()
	r.withChecks()
	r.Sitemaps.Only, r.scope.Rewrite.StripTrailingSlash = true, true
	server.HTML("a.test/*", linksTo("/", "/unlisted", "http://b.test/"))
	wantStartError(t, r, CauseSitemaps, "no sitemap lists a page")

	server.Serve("a.test/sitemap.xml", "text/xml", urlset("/1", "/moved", "/dir/"))
	server.Redirect("a.test/moved", "/target", 301)
	server.Redirect("a.test/dir", "/dir/", 301)
	r.run()
	r.wantURLs("/ 0 not-in-sitemap", "/1 1 200", "/unlisted 2 not-in-sitemap", "/moved 1 301 /target", "/target 1 not-in-sitemap",
		"/dir 1 301 /dir/", "/dir/ 1 200", "http://b.test/ 2 404 broken")
	equal(t, server.Count("a.test/")+server.Count("a.test/unlisted")+server.Count("a.test/target"), 0)
}

func TestHalfReadSitemapIsResumed(t *testing.T) {
	server, r := serve(t)
	r.withSitemaps()
	r.Visitor = visitor(func(context.Context, string) *visit.Result { return pageWith() })
	var paths []string
	for i := range 3 * sitemapBatch {
		paths = append(paths, fmt.Sprint("/", i))
	}
	xml := urlset(paths...)
	server.Handle("a.test/sitemap.xml", func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprint(w, xml[:len(xml)*9/10])
		<-req.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.Progress = func(p Progress) {
		if p.Done+p.Queued >= sitemapBatch {
			cancel()
		}
	}
	_, err := r.try(ctx)
	wantInterrupted(t, err)

	server.Serve("a.test/sitemap.xml", "text/xml", xml)
	r.MaxPages, r.Progress = 1, nil
	equal(t, r.run().Listed, len(paths))
}
