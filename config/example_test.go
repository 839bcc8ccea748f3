package config_test

import (
	"fmt"
	"log"

	"github.com/spf13/pflag"

	"github.com/renderscope/renderscope/config"
)

func ExampleLoad() {
	flags := pflag.NewFlagSet("crawl", pflag.ExitOnError)
	config.AddFlags(flags)
	if err := flags.Parse([]string{"--exclude", "/cart/*", "--intensity", "2", "example.com"}); err != nil {
		log.Fatal(err)
	}
	s, err := config.Load(config.Sources{
		Flags:   flags,
		Args:    flags.Args(),
		Environ: []string{"RENDERSCOPE_NETWORK_INTENSITY=5", "RENDERSCOPE_RENDER_TIMEOUT=10s"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Start.Texts(), s.Scope.Exclude, s.Network.Intensity, s.Render.Timeout)
	// Output: [https://example.com/] [{/cart/* --exclude}] 2 10s
}

func ExampleError() {
	_, err := config.Load(config.Sources{Environ: []string{"RENDERSCOPE_RENDER_TIMEOUT=30"}})
	fmt.Println(err)
	// Output: RENDERSCOPE_RENDER_TIMEOUT: render.timeout needs a unit: write 30s for seconds or 30ms for milliseconds
}
