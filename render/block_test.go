package render

import (
	"context"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/renderscope/renderscope/block"
)

func policy(t *testing.T, opts block.Options) *block.Policy {
	t.Helper()
	opts.Start = []string{home}
	p, err := block.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// escapes are the ways for a page to reach TARGET. Each ends by adding a link, whatever came of it,
// and the page's selector waits for that.
var escapes = map[string]string{
	"script":        `<script src="TARGET"></script><script>link("/done")</script>`,
	"image":         `<img src="TARGET" onerror='link("/done")'>`,
	"frame":         `<iframe src="TARGET" onload='link("/done")'></iframe>`,
	"foreign frame": `<script>onmessage = () => link("/done")</script><iframe src="http://frame.test/?TARGET"></iframe>`,
	"worker":        `<script>new Worker("/worker.js?TARGET").onmessage = () => link("/done")</script>`,
	"shared worker": `<script>new SharedWorker("/worker.js?TARGET").port.onmessage = () => link("/done"); setInterval(() => {}, 1000)</script>`,
	"beacon":        `<script>navigator.sendBeacon("TARGET"); link("/done")</script>`,
	"redirect":      `<script src="/redirect?TARGET"></script><script>link("/done")</script>`,
	"WebSocket":     `<script>new WebSocket("TARGET".replace("http", "ws")).onclose = () => link("/done")</script>`,
	"worker socket": `<script>new Worker("/socket.js?TARGET").onmessage = () => link("/done")</script>`,
}

func TestNoRequestEscapes(t *testing.T) {
	for name, c := range map[string]struct {
		opts    block.Options
		reached bool
	}{
		"nothing blocked": {block.Options{Preset: "none"}, true},
		"domain":          {block.Options{Domains: []block.Entry{{Text: "ads.test"}}}, false},
		"glob":            {block.Options{URLs: []block.Entry{{Text: "*://ads.test/t/*"}}}, false},
		"preset":          {block.Options{Preset: "third-party", Allow: []block.Entry{{Text: "frame.test"}}}, false},
		"allowed":         {block.Options{URLs: []block.Entry{{Text: "*://ads.test/t/*"}}, Allow: []block.Entry{{Text: "ads.test"}}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			testEscapes(t, newRig(t, Options{Block: policy(t, c.opts), WaitFor: "a[href='/done']"}), c.reached)
		})
	}
}

func testEscapes(t *testing.T, r rig, allowed bool) {
	const call = `fetch(location.search.slice(1), {mode: "no-cors"}).catch(() => {})`
	r.site.HTML("frame.test/", `<script>`+call+`.then(() => parent.postMessage(0, "*"))</script>`)
	r.site.Serve("site.test/worker.js", "text/javascript",
		`const done = `+call+`; self.postMessage ? done.then(() => postMessage(0)) : onconnect = e => done.then(() => e.ports[0].postMessage(0))`)
	r.site.Serve("site.test/socket.js", "text/javascript", `new WebSocket(location.search.slice(1).replace("http", "ws")).onclose = () => postMessage(0)`)
	r.site.Handle("site.test/redirect", func(w http.ResponseWriter, req *http.Request) {
		http.Redirect(w, req, req.URL.RawQuery, http.StatusFound)
	})
	atOnce(t, escapes, func(t *testing.T, body string) {
		target := "ads.test/t/" + t.Name()[strings.LastIndex(t.Name(), "/")+1:]
		snapshot := r.settled(t, strings.ReplaceAll(body, "TARGET", "http://"+target))
		wantLink(t, snapshot, "/done")
		if reached := r.site.Count(target) > 0; reached != allowed {
			t.Errorf("the server was reached: %t, want %t", reached, allowed)
		}
		if strings.HasSuffix(target, "shared_worker") {
			return // it belongs to no one page
		}
		url := "http://" + target
		if strings.Contains(strings.ToLower(target), "socket") {
			url = "ws://" + target
		}
		if got := requestFor(t, snapshot, url); got.Blocked == allowed || (got.Rule == "") != allowed {
			t.Errorf("recorded as %+v", got)
		}
	})
}

func TestPopupsAndPrefetchesAreNeverRequested(t *testing.T) {
	r := newRig(t, Options{})
	snapshot := r.settled(t, `<link rel=prefetch href="/next/prefetch">
		<script type=speculationrules>{"prerender": [{"urls": ["/next/prerender"]}], "prefetch": [{"urls": ["/next/rule"]}]}</script>
		<a id=a href="/next/blank" target=_blank>x</a><script>open("/next/popup"); a.click(); fetch("/seen")</script>`)
	r.settled(t, "")
	if hits := r.site.Hits("site.test/next/*"); len(hits) > 0 || r.site.Count("site.test/seen") != 1 {
		t.Errorf("the server saw %v", r.site.Log())
	}
	wantNote(t, snapshot, NotePopup)
	if got := requestFor(t, snapshot, home+"next/prefetch"); got.Rule != rulePrefetch {
		t.Errorf("recorded as %+v", got)
	}
}

func TestServiceWorkerIsNotInstalled(t *testing.T) {
	r := newRig(t, Options{Tabs: 1, Insecure: true})
	r.site.Serve("site.test/sw.js", "text/javascript", `oninstall = () => skipWaiting(); onactivate = () => clients.claim(); onfetch = e => e.respondWith(new Response("cached"))`)
	first := r.show(t, document("https://site.test/", `<script>navigator.serviceWorker.register("/sw.js").finally(() => link("/on"))</script>`))
	if wantLink(t, first, "/on"); len(first.Console) > 0 {
		t.Errorf("console %v", first.Console)
	}
	later := r.show(t, document("https://site.test/later", `<script>fetch("/gone").then(r => link("/" + r.status))</script>`))
	wantLink(t, later, "/404")
	if n := r.site.Count("site.test/sw.js"); n > 0 {
		t.Errorf("the service worker was fetched %d times", n)
	}
}

func TestHeadersGoOnlyWhereTheyAreGiven(t *testing.T) {
	r := newRig(t, Options{Headers: func(url string) http.Header {
		if strings.HasPrefix(url, home) {
			return http.Header{"X-Key": {"secret"}}
		}
		return nil
	}})
	r.site.Redirect("site.test/away", "http://other.test/redirected", http.StatusFound)
	doc := document(home, `<script src="/own"></script><script src="/away"></script><img src="http://other.test/image">`)
	doc.Cookies = []Cookie{{Name: "session", Value: "1", Domain: "site.test", Path: "/"}}
	r.show(t, doc)
	for target, want := range map[string]string{"site.test/own": "secret session=1", "site.test/away": "secret session=1", "other.test/redirected": " ", "other.test/image": " "} {
		hits := r.site.Hits(target)
		if len(hits) != 1 || hits[0].Header.Get("X-Key")+" "+hits[0].Header.Get("Cookie") != want {
			t.Errorf("%s got %v, want one request with %q", target, hits, want)
		}
	}
}

func TestDiallersRefusalIsRecordedWithItsRule(t *testing.T) {
	r := newRig(t, Options{Dial: func(_ context.Context, address string) (net.Conn, error) {
		if address == "inside.test:80" {
			return nil, refusal("private address")
		}
		return nil, &net.DNSError{Name: address, Err: "no such host"}
	}})
	snapshot := r.settled(t, `<script src="http://inside.test/a"></script><script src="https://nowhere.test/b"></script>`)
	if got := requestFor(t, snapshot, "http://inside.test/a"); !got.Blocked || got.Rule != "private address" {
		t.Errorf("recorded as %+v", got)
	}
	if got := requestFor(t, snapshot, "https://nowhere.test/b"); got.Blocked || !strings.Contains(got.Error, "no such host") {
		t.Errorf("recorded as %+v", got)
	}
}
