package render

import (
	"strings"
	"testing"
)

func TestEditsNameTheScriptAndLine(t *testing.T) {
	r := newRig(t, Options{})
	const head = `<title>Old</title><link rel=canonical href=/old><meta name=robots content=noindex>`
	atOnce(t, map[string]string{
		"title property":     `title document.title = "New"`,
		"title text":         `title $("title").textContent = "New"`,
		"title text node":    `title $("title").firstChild.nodeValue = "New"`,
		"title in a timer":   `title setTimeout(() => eval('document.title = "New"'), 2000)`,
		"canonical property": `canonical $("link").href = "/new"`,
		"canonical unmade":   `canonical $("link").setAttribute("rel", "next")`,
		"canonical made":     `canonical document.body.append(Object.assign(document.createElement("link"), {rel: "canonical", href: "/new"}))`,
		"canonical markup":   `canonical document.head.insertAdjacentHTML("beforeend", "<link rel='canonical' href='/new'>")`,
		"robots attribute":   `robots $("meta").setAttribute("content", "index")`,
		"robots removed":     `robots $("meta").remove()`,
		"robots by the head": `robots document.head.removeChild($("meta"))`,
		"robots written":     `robots document.write("<meta name=googlebot content=nofollow>")`,
		"other tags":         `none document.head.append(Object.assign(document.createElement("meta"), {name: "description", content: "x"}))`,
	}, func(t *testing.T, input string) {
		tag, script, _ := strings.Cut(input, " ")
		path := "/" + t.Name() + ".js"
		r.site.Serve("site.test"+path, "text/javascript", "const $ = s => document.querySelector(s);\n\n"+script)
		snapshot := r.show(t, Document{URL: home, Body: []byte(head + `<body><script src="` + path + `"></script>`)})
		edits := snapshot.Edits
		if tag == "none" && len(edits) == 0 && strings.Contains(snapshot.Frames[0].HTML, "description") {
			return
		}
		if len(edits) != 1 || edits[0].Tag != tag || edits[0].URL != "http://site.test"+path || edits[0].Line != 3 || len(snapshot.Console) > 0 {
			t.Errorf("edits %v, console %v; want %s from line 3", edits, snapshot.Console, tag)
		}
	})
}
