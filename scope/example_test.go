package scope_test

import (
	"fmt"
	"log"

	"github.com/renderscope/renderscope/scope"
)

func Example() {
	rules, err := scope.New(scope.Options{
		Start:   []scope.Entry{{Text: "example.com"}},
		Exclude: []scope.Entry{{Text: "/blog/*", Source: "site.yaml:12"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	d := rules.Decide(scope.Link{URL: "https://example.com/blog/post"})
	fmt.Println(d.Action, d.Reason, d.Rule)
	// Output: skip excluded scope.exclude: /blog/* (site.yaml:12)
}

func ExampleRules_Explain() {
	rules, err := scope.New(scope.Options{
		Start:   []scope.Entry{{Text: "example.com"}},
		Rewrite: scope.Rewrite{Lowercase: true, StripParams: []scope.Entry{{Text: "utm_*"}}, StripTrailingSlash: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	d, steps := rules.Explain(scope.Link{URL: "https://EXAMPLE.com/Shop/?utm_source=a&utm_id=b#top"})
	for _, step := range steps {
		fmt.Println(step.URL, "<-", step.Rule)
	}
	fmt.Println(d.Action, d.URL)
	// Output:
	// https://example.com/Shop/?utm_source=a&utm_id=b#top <- parsed as a browser does
	// https://example.com/Shop/?utm_source=a&utm_id=b <- a fragment is not a page
	// https://example.com/shop/?utm_source=a&utm_id=b <- rewrite.lowercase: true
	// https://example.com/shop/ <- rewrite.strip_params: utm_*
	// https://example.com/shop <- rewrite.strip_trailing_slash: true
	// crawl https://example.com/shop
}

func ExampleParsePattern() {
	pattern, _ := scope.ParsePattern("/*.pdf$")
	fmt.Println(pattern.Match("https://example.com/docs/a.pdf"))
	_, err := scope.ParsePattern("blog/*")
	fmt.Println(err)
	// Output:
	// true
	// `blog/*` does not start with /, * or ?; write /blog/*, or */blog/* to match at any depth
}
