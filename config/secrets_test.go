package config

import (
	"slices"
	"strings"
	"testing"
)

const password = "hunter2"

func TestSecretsFromTheEnvironment(t *testing.T) {
	g := yamlFile(`start: https://me:${PASS}@x.test/
network:
  headers:
    - "Authorization: Bearer ${RENDERSCOPE_STARTS}"
    - "X-Plain: $${PASS} $PASS"
  proxy: http://me:${PASS}@proxy.test:1
  user_agent: ${PASS}
`)
	g.env = []string{"PASS=a/b@c", "RENDERSCOPE_STARTS=t\n", "RENDERSCOPE_NETWORK_COOKIES=id=${PASS}"}
	want{
		"start":              "https://x.test/@s.yaml:1",
		"network.basic_auth": "me:a/b@c@s.yaml:1",
		"network.headers":    "Authorization: Bearer t@s.yaml:4 | X-Plain: ${PASS} $PASS@s.yaml:5",
		"network.proxy":      "http://me:a%2Fb%40c@proxy.test:1@s.yaml:6",
		"network.cookies":    "id=${PASS}@RENDERSCOPE_NETWORK_COOKIES",
		"network.user_agent": "${PASS}@s.yaml:7",
	}.check(t, g.must(t))
}

func TestAnUnsetVariableMattersOnlyOnline(t *testing.T) {
	g := yamlFile("network:\n  basic_auth: me:${PASS}")
	if got := g.problems(t); len(got) != 1 || !strings.HasPrefix(got[0], "s.yaml:2: network.basic_auth needs the variable PASS") {
		t.Errorf("online: %q", got)
	}
	g.offline = true
	if s := g.must(t); s.Network.BasicAuth != "" || !s.ScopeOptions().SignedIn {
		t.Errorf("offline: %+v", s.Network)
	}
}

func TestTheLoginOfAReplacedStartURLIsDropped(t *testing.T) {
	g := yamlFile("start: https://me:pw@staging.test/")
	g.args = []string{"other.test"}
	if got := g.must(t).Network.BasicAuth; got != "" {
		t.Errorf("got %q", got)
	}
}

func TestAResumeNeedsItsSecrets(t *testing.T) {
	for key, arg := range map[string]string{
		"network.headers":    "--header=X-Key: " + password,
		"network.cookies":    "--cookie=id=" + password,
		"network.basic_auth": "https://me:" + password + "@x.test/",
		"network.proxy":      "--proxy=http://me:" + password + "@proxy.test:1",
	} {
		t.Run(key, func(t *testing.T) {
			first := command(arg).must(t)
			stored := first.Stored()
			if strings.Contains(string(stored), password) {
				t.Errorf("stored: %s", stored)
			}
			// An offline command in between, such as rescope, must not lose the record.
			offline := given{stored: stored, offline: true}.must(t)
			if got := (given{stored: offline.Stored()}).problems(t); len(got) != 1 || !strings.Contains(got[0], key) {
				t.Errorf("without the secret: %q", got)
			}
			if got := Changed(offline, given{stored: stored, args: []string{arg}}.must(t)); got != nil {
				t.Errorf("with the secret: %v", got)
			}
			waived := given{stored: stored, args: []string{"--set=" + key + "="}}.must(t)
			if got := Changed(offline, waived); !slices.Equal(got, []Change{{key, true}}) {
				t.Errorf("waived: %v", got)
			}
		})
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	for _, g := range []given{
		command("--header=Bearer " + password),
		command("--header=A: " + password + "\x01"),
		command("--cookie=" + password),
		command("--basic-auth=" + password),
		command("--proxy=ftp://me:" + password + "@proxy.test"),
		command("--proxy=me:" + password),
		command("--set=network.basic_auth:me:" + password),
		command("--set=network.basic_auth:" + password + "=="),
		command("--set=network.basic_aut=me:" + password),
		command("ftp://me:" + password + "@x.test/"),
		command("https://me:" + password + "/x@x.test/"),
		command("me:" + password + "#x@x.test/"),
		command("https://me:" + password + "@x.test:99999/"),
		command("--exclude=https://me:" + password + "@x.test/a"),
		yamlFile("network:\n  basic_auth: *" + password),
		yamlFile("network:\n  headers:\n    - Key: *" + password),
		yamlFile("network:\n  cookies:\n    - *" + password + ".x"),
		yamlFile("network:\n  basic_auth: me:" + password + " #" + password),
		yamlFile("network:\n  basic_auth: !" + password),
		yamlFile("network:\n  basic_auth: {me: " + password + "}"),
		yamlFile("network: {basic_auth:me:" + password + "}"),
		yamlFile("network:\n  headers:\n  Authorization: " + password),
		yamlFile("network:\n  headers:\n    - Key: [" + password + "]"),
		jsonFile(`{"network": {"basic_auth": ` + password + `}}`),
		tomlFile("[network]\nbasic_auth = " + password),
	} {
		if got := strings.Join(g.problems(t), "\n"); strings.Contains(got, password) {
			t.Errorf("%q %q: %s", g.args, g.files, got)
		}
	}
}

func TestOnlySecretsThatReachTheSiteSignIn(t *testing.T) {
	for arg, want := range map[string]bool{
		"--header=X-Key: " + password:                     true,
		"--cookie=id=" + password:                         true,
		"--basic-auth=me:" + password:                     true,
		"--proxy=http://me:" + password + "@proxy.test:1": false,
		"--remote=ws://chrome.test/?token=" + password:    false,
	} {
		if got := command(arg).must(t).ScopeOptions().SignedIn; got != want {
			t.Errorf("%s: SignedIn is %v, want %v", arg, got, want)
		}
	}
}
