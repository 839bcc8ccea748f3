package config

import (
	"slices"
	"testing"
)

func TestAFileReplacesTheStoredRules(t *testing.T) {
	stored := command("x.test", "--exclude=/old/", "--include=/docs/", "--max-pages=5", "--connect-to=*=127.0.0.1:1", "--chrome=/bin/x").must(t).Stored()

	g := yamlFile("start: []\nscope.exclude: [/new/]")
	g.stored = stored
	want{
		"start": "https://x.test/@command line", "scope.exclude": "/new/@s.yaml:2", "scope.include": "", "limits.pages": "0@",
		"network.connect_to": "*=127.0.0.1:1@--connect-to", "render.chrome": "@",
	}.check(t, g.must(t))

	g = yamlFile("start: y.test\nnetwork.connect_to: []")
	g.stored = stored
	want{"start": "https://y.test/@s.yaml:1", "network.connect_to": ""}.check(t, g.must(t))

	g = given{stored: stored, args: []string{"--exclude=/old/", "--exclude=/more/"}}
	want{"scope.exclude": "/old/@--exclude | /more/@--exclude", "limits.pages": "5@--max-pages"}.check(t, g.must(t))
}

func TestAFileKeepsTheListThatDefinedTheSite(t *testing.T) {
	g := yamlFile("scope.exclude: [/new/]")
	g.stored = command("--set=url_list=x.test/a").must(t).Stored()
	want{"url_list": "https://x.test/a@--set"}.check(t, g.must(t))
}

func TestACrawlFileCannotNameAProgram(t *testing.T) {
	s, err := FromStored([]byte(`{"version":1,"values":{"render.chrome":{"text":"/bin/x"}}}`))
	if err != nil || s.Render.Chrome != "" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestChanged(t *testing.T) {
	before := command("--exclude=/aaa/", "--exclude=/bbb/", "--set=rewrite.replace=a=>b", "--set=rewrite.replace=b=>c").must(t)
	after := command("--exclude=/bbb/", "--set=scope.exclude=/aaa/", "--set=rewrite.replace=b=>c", "--set=rewrite.replace=a=>b",
		"--block=none", "--device=desktop", "--tabs=2", "--chrome=x", "--user-agent=u").must(t)
	changes := []Change{{"rewrite.replace", false}, {"block.preset", true}, {"render.device", true}, {"render.tabs", false}, {"network.user_agent", true}}
	if got := Changed(before, after); !slices.Equal(got, changes) {
		t.Errorf("got %v", got)
	}
}
