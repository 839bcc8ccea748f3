package render_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/renderscope/renderscope/render"
)

func Example() {
	ctx := context.Background()
	browser, err := render.Launch(ctx, render.Options{Tabs: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer func() { _ = browser.Close() }()

	snapshot, err := browser.Render(ctx, render.Document{
		URL:  "http://127.0.0.1/",
		Body: []byte(`<link rel=icon href="data:,"><h1 id=h></h1><script>setTimeout(() => h.append("La" + "te"), 3000)</script>`),
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(snapshot.Outcome, strings.Contains(snapshot.Frames[0].HTML, "Late"))
	// Output: settled true
}
