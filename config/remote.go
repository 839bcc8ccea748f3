package config

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

const remoteKey = "render.remote"

// cleanRemote quotes nothing, since the address may hold a token.
func cleanRemote(text string) (string, error) {
	u, err := url.Parse(text)
	if text != "" && (err != nil || u.Hostname() == "" || !slices.Contains([]string{"ws", "wss", "http", "https"}, u.Scheme)) {
		return "", errors.New("must be a ws:// or http:// address, such as http://127.0.0.1:9222")
	}
	return text, nil
}

// reviewRemote says what a Chrome that we did not start cannot be made to do.
func (l *loader) reviewRemote() {
	s := l.settings
	if s.Render.Remote == "" || s.Render.Mode == "never" {
		return
	}
	var lost []string
	for _, setting := range []struct {
		name  string
		inUse bool
	}{
		{"network.connect_to", len(s.Network.ConnectTo) > 0},
		{"network.proxy", s.Network.Proxy != ""},
		{"the private-address guard", !s.Network.AllowPrivate},
		{"render.chrome", s.Render.Chrome != ""},
		{"render.sandbox", !s.Render.Sandbox},
	} {
		if setting.inUse {
			lost = append(lost, setting.name)
		}
	}
	source := s.sources[remoteKey]
	if len(lost) > 0 {
		l.warn(source, "a remote Chrome is started and connected by others, so these cannot apply to it: %s", strings.Join(lost, ", "))
	}
	l.warn(source, "our blocking applies to all tabs of that Chrome, so give the crawl one of its own; "+
		"for a site on a private address, start it with --disable-features=LocalNetworkAccessChecks")
}
