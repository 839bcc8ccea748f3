package scope

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

type texts []Entry

func (l *texts) UnmarshalJSON(data []byte) error {
	var list []string
	err := json.Unmarshal(data, &list)
	*l = entries(list...)
	return err
}

type caseConfig struct {
	Start, Seeds texts
	URLList      texts `json:"url_list"`
	Rewrite      struct {
		Lowercase  bool
		Replace    []Replace
		StripAll   bool  `json:"strip_all_params"`
		Strip      texts `json:"strip_params"`
		Keep       texts `json:"keep_params"`
		StripSlash bool  `json:"strip_trailing_slash"`
	}
	Scope struct {
		Exclude, Include, Remove texts
		Subdomains               Action
		IncludeLinked            texts `json:"include_linked"`
		AsInternal               texts `json:"as_internal"`
		AsExternal               texts `json:"as_external"`
		NoIndex                  texts `json:"no_index"`
		NoFollow                 texts `json:"no_follow"`
		SafeParams               texts `json:"safe_params"`
		SubdomainsInclude        texts `json:"subdomains_include"`
		SubdomainsExclude        texts `json:"subdomains_exclude"`
		ExternalExclude          texts `json:"external_exclude"`
		ExternalDomains          texts `json:"external_exclude_domains"`
		CrawlParams              *bool `json:"crawl_params"`
		CheckExternal            *bool `json:"check_external"`
		DefaultExcludes          *bool `json:"external_default_excludes"`
		HashRoutes               *bool `json:"hash_routes"`
	}
}

func (c caseConfig) options() Options {
	off := func(b *bool) bool { return b != nil && !*b }
	s, w := c.Scope, c.Rewrite
	return Options{
		Start: c.Start, Seeds: c.Seeds, URLList: c.URLList,
		Rewrite: Rewrite{w.Replace, w.Lowercase, w.StripAll, w.Strip, w.Keep, w.StripSlash},
		Exclude: s.Exclude, Include: s.Include, IncludeLinked: s.IncludeLinked, Remove: s.Remove,
		AsInternal: s.AsInternal, AsExternal: s.AsExternal, NoIndex: s.NoIndex, NoFollow: s.NoFollow,
		SkipParams: off(s.CrawlParams), SafeParams: s.SafeParams,
		Subdomains: s.Subdomains, SubdomainsInclude: s.SubdomainsInclude, SubdomainsExclude: s.SubdomainsExclude,
		SkipExternal: off(s.CheckExternal), ExternalExclude: s.ExternalExclude, ExternalExcludeDomains: s.ExternalDomains,
		NoDefaultExcludes: off(s.DefaultExcludes), NoHashRoutes: off(s.HashRoutes),
	}
}

func TestCases(t *testing.T) {
	data, err := os.ReadFile("../testdata/cases/scope.jsonl")
	if err != nil || len(data) == 0 {
		t.Fatal("no cases: ", err)
	}
	for line := range bytes.Lines(data) {
		var c struct {
			Name, URL, From string
			Config          caseConfig
			Want            struct {
				Action        Action
				URL           string
				Follow, Index *bool
			}
		}
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			got, want := mustNew(t, c.Config.options()).Decide(Link{URL: c.URL, From: c.From}), c.Want
			if got.Action != want.Action || want.URL != "" && got.URL != want.URL || got.Reason == "" || got.Rule == "" ||
				want.Follow != nil && got.Follow != *want.Follow || want.Index != nil && got.Index != *want.Index {
				t.Errorf("got %+v for %s", got, line)
			}
		})
	}
}
