package block_test

import (
	"fmt"
	"log"

	"github.com/renderscope/renderscope/block"
)

func Example() {
	policy, err := block.New(block.Options{
		Preset: block.Tracking,
		URLs:   []block.Entry{{Text: "*://cdn.example.com/ads/*", Source: "site.yaml:3"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, url := range []string{
		"https://static.hotjar.com/c/hotjar.js",
		"https://cdn.example.com/ads/banner.js",
		"https://cdn.jsdelivr.net/npm/vue",
	} {
		fmt.Printf("%+v\n", policy.Decide(url, "https://www.example.com/"))
	}
	// Output:
	// {Blocked:true Rule:preset tracking: Hotjar (analytics)}
	// {Blocked:true Rule:block.urls: *://cdn.example.com/ads/* (site.yaml:3)}
	// {Blocked:false Rule:}
}
