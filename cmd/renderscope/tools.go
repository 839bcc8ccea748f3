package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/renderscope/renderscope/block"
	"github.com/renderscope/renderscope/config"
	"github.com/renderscope/renderscope/internal/fetch"
	"github.com/renderscope/renderscope/internal/page"
	"github.com/renderscope/renderscope/internal/textfile"
	"github.com/renderscope/renderscope/internal/visit"
	"github.com/renderscope/renderscope/render"
)

const (
	maxCookiesFile = 10 << 20
	noSizeLimit    = 1 << 62
	// plainConcurrency is how many pages are fetched at once when no tabs set the pace.
	plainConcurrency = 16
)

// tools are what any command needs to visit pages, made from one set of Settings.
type tools struct {
	client  *fetch.Client
	visitor visit.Visitor
	// browser and browserClient are nil when render.mode is never. The browser has a client of its
	// own, for connections and headers, because ours cannot be made until it has told its user agent.
	browser       *render.Browser
	browserClient *fetch.Client
}

func renders(s *config.Settings) bool { return s.Render.Mode != "never" }

func product() string { return "renderscope/" + programVersion() }

// openTools starts Chrome if the settings ask for it. The caller must Close the result.
func openTools(ctx context.Context, s *config.Settings) (*tools, error) {
	rules, err := page.NewRules(s.PageOptions())
	if err != nil {
		return nil, usage(err)
	}
	options, err := fetchOptions(s)
	if err != nil {
		return nil, usage(err)
	}
	t := &tools{}
	if t.client, err = fetch.New(options); err != nil {
		return nil, usage(err)
	}
	if renders(s) {
		t.browserClient = t.client
		if t.browser, err = launch(ctx, s, t.browserClient); err != nil {
			return nil, err
		}
		options.UserAgent = t.browser.UserAgent()
		if t.client, err = fetch.New(options); err != nil {
			_ = t.browser.Close()
			return nil, err
		}
	}
	t.visitor = visit.NewLocal(t.client, t.browser, rules)
	return t, nil
}

func fetchOptions(s *config.Settings) (fetch.Options, error) {
	network := s.Network
	options := fetch.Options{
		Start:        s.SiteURLs(),
		UserAgent:    cmp.Or(network.UserAgent, render.Device(s.Render.Device).UserAgent(product())),
		Headers:      network.Headers.Texts(),
		Cookies:      network.Cookies.Texts(),
		BasicAuth:    network.BasicAuth,
		Proxy:        network.Proxy,
		ConnectTo:    network.ConnectTo.Texts(),
		Insecure:     network.Insecure,
		AllowPrivate: network.AllowPrivate,
		Timeout:      s.Render.Timeout,
		MaxSize:      cmp.Or(s.Limits.PageSize, noSizeLimit),
	}
	if network.CookiesFile != "" {
		text, err := textfile.Read(network.CookiesFile, maxCookiesFile)
		if err != nil {
			return options, fmt.Errorf("network.cookies_file: %w", err)
		}
		options.Cookies = append(options.Cookies, text+"\n")
	}
	return options, nil
}

func launch(ctx context.Context, s *config.Settings, client *fetch.Client) (*render.Browser, error) {
	policy, err := block.New(s.BlockOptions())
	if err != nil {
		return nil, usage(err)
	}
	return render.Launch(ctx, render.Options{
		Chrome:    s.Render.Chrome,
		NoSandbox: !s.Render.Sandbox,
		Device:    render.Device(s.Render.Device),
		NoImages:  !s.Render.Images,
		Tabs:      s.Render.Tabs,
		Timeout:   s.Render.Timeout,
		WaitFor:   s.Render.WaitFor,
		UserAgent: s.Network.UserAgent,
		Product:   product(),
		Insecure:  s.Network.Insecure,
		Block:     policy,
		Dial:      client.Dial,
		Headers:   client.Headers,
	})
}

// concurrency is how many visits keep the tools busy. It is more than the tabs, so that a tab that
// comes free finds the next document already fetched.
func (t *tools) concurrency() int {
	if t.browser == nil {
		return plainConcurrency
	}
	return t.browser.Tabs() + (t.browser.Tabs()+1)/2
}

// adopt lets the host of url have the user's credentials.
func (t *tools) adopt(url string) error {
	if t.browserClient != nil {
		if err := t.browserClient.Adopt(url); err != nil {
			return err
		}
	}
	return t.client.Adopt(url)
}

// Close stops Chrome.
func (t *tools) Close() error {
	t.client.Close()
	if t.browser == nil {
		return nil
	}
	return t.browser.Close()
}
