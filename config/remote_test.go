package config

import (
	"strings"
	"testing"
)

func TestRemoteIsASecretOfThisMachine(t *testing.T) {
	s, err := Load(Sources{Args: []string{"example.com"}, Environ: []string{"RENDERSCOPE_RENDER_REMOTE=wss://grid.test/?token=hunter2"}})
	if err != nil || s.Render.Remote != "wss://grid.test/?token=hunter2" {
		t.Fatalf("got %+v, %v", s, err)
	}
	if shown := string(s.Stored()) + strings.Join(s.Warnings(), " "); strings.Contains(shown, "hunter2") || strings.Contains(shown, "grid.test") {
		t.Errorf("the address is in %s", shown)
	}
	if again, err := Load(Sources{Stored: s.Stored()}); err != nil || again.Render.Remote != "" {
		t.Errorf("a crawl cannot be resumed in a local Chrome: %v", err)
	}
	_, err = Load(Sources{Environ: []string{"RENDERSCOPE_RENDER_REMOTE=grid.test/?token=hunter2"}})
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "http://127.0.0.1:9222") {
		t.Errorf("got %v", err)
	}
}

func TestRemoteNamesWhatCannotApply(t *testing.T) {
	for want, environ := range map[string][]string{
		"the private-address guard": nil,
		"network.connect_to, network.proxy": {
			"RENDERSCOPE_NETWORK_CONNECT_TO=*=127.0.0.1:1", "RENDERSCOPE_NETWORK_PROXY=http://proxy.test:1", "RENDERSCOPE_NETWORK_ALLOW_PRIVATE=true",
		},
		"the private-address guard, render.chrome, render.sandbox": {"RENDERSCOPE_RENDER_CHROME=chromium", "RENDERSCOPE_RENDER_SANDBOX=false"},
	} {
		s, err := Load(Sources{Environ: append(environ, "RENDERSCOPE_RENDER_REMOTE=http://127.0.0.1:9222")})
		if err != nil {
			t.Fatal(err)
		}
		if w := s.Warnings(); len(w) != 2 || !strings.HasSuffix(w[0], "cannot apply to it: "+want) || !strings.Contains(w[1], "LocalNetworkAccessChecks") {
			t.Errorf("want %s, got %q", want, w)
		}
	}
}
