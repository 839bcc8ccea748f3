package render

import (
	"bytes"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestDocumentIsNeverRequested(t *testing.T) {
	r := newRig(t, Options{})
	doc := document(home+"gone", `<script>link("/" + document.cookie)</script>`)
	doc.Status = http.StatusNotFound
	doc.Header.Set("Set-Cookie", "a=1")
	doc.Header.Set("Content-Encoding", "gzip")
	wantLink(t, r.show(t, doc), "/a=1")
	if hits := r.site.Hits("site.test/gone"); len(hits) > 0 {
		t.Errorf("the server saw %v", hits)
	}
}

func TestFrameHasItsAddressAndEncoding(t *testing.T) {
	r := newRig(t, Options{})
	snapshot := r.show(t, Document{
		URL: home, Header: http.Header{"Content-Type": {"text/html; charset=windows-1251"}},
		Body: []byte("<p>\xec\xe8\xf0</p><iframe srcdoc='<p>inner'></iframe><script>history.pushState(0, '', '/moved/')</script>"),
	})
	if len(snapshot.Frames) != 2 {
		t.Fatalf("frames %v", snapshot.Frames)
	}
	top, inner := snapshot.Frames[0], snapshot.Frames[1]
	if top.URL != home+"moved/" || top.Charset != "windows-1251" || !strings.Contains(top.HTML, "мир") || snapshot.Redirect != "" {
		t.Errorf("page %+v, navigation %v", top, snapshot.Redirect)
	}
	if inner.URL != home || !strings.Contains(inner.HTML, "inner") {
		t.Errorf("frame %+v", inner)
	}
}

func TestFramesPastTheLimitAreNoted(t *testing.T) {
	snapshot := newRig(t, Options{Timeout: time.Minute}).settled(t, strings.Repeat("<iframe></iframe>", maxFrames))
	wantNote(t, snapshot, NoteTooManyFrames)
	if len(snapshot.Frames) != maxFrames {
		t.Errorf("%d frames", len(snapshot.Frames))
	}
}

func TestRequestsAndErrorsAreRecorded(t *testing.T) {
	r := newRig(t, Options{})
	r.site.Serve("site.test/app.js", "text/javascript", "console.log('fine'); console.error('bad', 1);\nsetTimeout(() => {\n  null.x }, 3000);\nfetch('/old').then(() => { throw new Error('late') })")
	r.site.Redirect("site.test/old", "/new", http.StatusMovedPermanently)
	snapshot := r.settled(t, `<script src="/app.js"></script>`)

	var got []string
	for _, q := range snapshot.Requests {
		if !strings.HasSuffix(q.URL, "favicon.ico") {
			got = append(got, q.Type+" "+q.URL+" "+http.StatusText(q.Status))
		}
	}
	want := []string{"script " + home + "app.js OK", "fetch " + home + "old Moved Permanently", "fetch " + home + "new Not Found"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	slices.SortFunc(snapshot.Console, func(a, b Message) int { return a.Line - b.Line })
	if diff := cmp.Diff([]Message{
		{Text: "bad 1", URL: home + "app.js", Line: 1, Column: 30},
		{Uncaught: true, Text: "TypeError: Cannot read properties of null (reading 'x')", URL: home + "app.js", Line: 3, Column: 8},
		{Uncaught: true, Text: "Error: late", URL: home + "app.js", Line: 4, Column: 34},
	}, snapshot.Console); diff != "" {
		t.Error(diff)
	}
}

func TestLeavingIsRecordedAndNotRequested(t *testing.T) {
	r := newRig(t, Options{Tabs: 2})
	atOnce(t, map[string]string{
		"at once":       `location.href = "/next"`,
		"after a timer": `setTimeout(() => location.replace("/next"), 3000)`,
		"by a click":    `link("/next"); document.querySelector("a").click()`,
	}, func(t *testing.T, script string) {
		snapshot := r.settled(t, `<script>document.cookie = "pass=1"; `+script+`</script>`)
		want := []Cookie{{Name: "pass", Value: "1", Domain: "site.test", Path: "/"}}
		if diff := cmp.Diff(want, snapshot.Cookies); diff != "" || snapshot.Redirect != home+"next" || len(snapshot.Frames) != 1 {
			t.Error(diff, snapshot.Redirect, snapshot.Frames)
		}
	})
	atOnce(t, map[string]string{
		"refresh":      `<meta http-equiv=refresh content="0; url=/next">`,
		"posted form":  `<form id=f method=post action="/next"></form><script>onload = () => f.submit()</script>`,
		"history":      `<script>history.back()</script>`,
		"mail program": `<script>onload = () => location = "mailto:a@site.test"</script>`,
	}, func(t *testing.T, body string) {
		snapshot := r.settled(t, `<script>setTimeout(() => link("/stayed"), 1000)</script>`+body)
		wantLink(t, snapshot, "/stayed")
		if snapshot.Redirect != "" {
			t.Errorf("navigation %v", snapshot.Redirect)
		}
	})
	if hits := r.site.Hits("site.test/next"); len(hits) > 0 {
		t.Errorf("the server saw %v", hits)
	}
}

func TestARefreshGetsTheCookiesThatScriptsSet(t *testing.T) {
	snapshot := newRig(t, Options{}).settled(t, `<script>document.cookie = "pass=1"</script><meta HTTP-EQUIV=Refresh content="2; url=/next">`)
	if len(snapshot.Cookies) != 1 || snapshot.Cookies[0].Name != "pass" {
		t.Errorf("cookies %v", snapshot.Cookies)
	}
}

func TestDevices(t *testing.T) {
	for device, want := range map[Device]string{Mobile: "/412-true-true", Desktop: "/1350-false-false"} {
		r := newRig(t, Options{Device: device, Product: "renderscope/9"})
		snapshot := r.settled(t, `<script src=/a></script><script>link("/" + [innerWidth, /Mobile/.test(navigator.userAgent), navigator.maxTouchPoints > 0].join("-"))</script>`)
		wantLink(t, snapshot, want)
		sent := r.site.Hits("site.test/a")[0].Header.Get("User-Agent")
		if sent != r.UserAgent() || !strings.HasSuffix(sent, " renderscope/9") || strings.Contains(sent, "Headless") {
			t.Errorf("%s sends %q", device, sent)
		}
	}
}

func TestNoImages(t *testing.T) {
	for noImages, want := range map[bool]int{false: 1, true: 0} {
		r := newRig(t, Options{NoImages: noImages})
		r.settled(t, `<img src="/a.png">`)
		if got := r.site.Count("site.test/a.png"); got != want {
			t.Errorf("NoImages %t: %d requests, want %d", noImages, got, want)
		}
	}
}

func TestScreenshotShowsTheWholePage(t *testing.T) {
	doc := document(home, `<style>body { margin: 0 }</style><div style="height: 100vh"></div><div style="height: 60px; background: #f00"></div>`)
	doc.Screenshot = true
	picture, err := png.Decode(bytes.NewReader(newRig(t, Options{Device: Desktop}).show(t, doc).Screenshot))
	if err != nil {
		t.Fatal(err)
	}
	red, green, _, _ := picture.At(1300, 990).RGBA()
	if size := picture.Bounds().Size(); size.X != 1350 || size.Y != 1000 || red != 0xffff || green != 0 {
		t.Errorf("size %v, red %x, green %x", size, red, green)
	}
}
