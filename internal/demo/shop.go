package main

import (
	"embed"
	"encoding/json"
	"net/http"
	"strings"
)

const (
	shopHost = "www.teashop.test"
	shopURL  = "http://" + shopHost + "/"
)

//go:embed site
var site embed.FS

// A page is what the client fetches to draw one URL.
type page struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	Price string `json:"price,omitempty"`
	Links []link `json:"links,omitempty"`
	// Widget names a part of the client that the page mounts.
	Widget string `json:"widget,omitempty"`
}

type link struct {
	Href string `json:"href"`
	Text string `json:"text"`
}

// newShop answers for the shop and for every other host that its pages mention.
func newShop() http.Handler {
	pages := catalogue()
	file := func(name string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "max-age=3600")
			http.ServeFileFS(w, r, site, "site/"+name)
		}
	}
	mux := http.NewServeMux()
	for _, name := range []string{"app.js", "app.css", "robots.txt"} {
		mux.Handle(shopHost+"/"+name, file(name))
	}
	mux.Handle(shopHost+"/sale", http.RedirectHandler("/offers", http.StatusMovedPermanently))
	mux.HandleFunc(shopHost+"/api/pages/", func(w http.ResponseWriter, r *http.Request) {
		found, ok := pages[strings.TrimPrefix(r.URL.Path, "/api/pages")]
		if !ok {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(found)
	})
	mux.HandleFunc(shopHost+"/", func(w http.ResponseWriter, r *http.Request) {
		if _, ok := pages[r.URL.Path]; !ok {
			http.NotFound(w, r)
			return
		}
		http.ServeFileFS(w, r, site, "site/shell.html")
	})
	mux.Handle("static.hotjar.com/", file("tracker.js"))
	mux.HandleFunc("growers.test/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<!doctype html><title>The growers' co-operative</title>"))
	})
	return mux
}

// catalogue returns the shop's pages by path.
func catalogue() map[string]page {
	pages := map[string]page{
		"/": {Title: "Loose-leaf tea from small gardens", Text: "Fifteen teas, packed on the day you order.",
			Links: []link{{"/sale", "Winter sale"}, {"/cart", "Your cart"}}, Widget: "seasonal"},
		"/offers": {Title: "Offers", Text: "Last year's harvest at a third off.",
			Links: []link{{"/tea/sencha", "Sencha"}, {"/tea/first-flush", "First flush"}}},
		"/gift-boxes": {Title: "Gift boxes", Text: "Three tins of your choice in a wooden box."},
		"/cart":       {Title: "Your cart", Text: "Your cart is empty."},
		"/about": {Title: "About us", Text: "We buy direct from twelve gardens.",
			Links: []link{{"http://growers.test/", "Our growers"}, {"/stockists", "Stockists"}}},
		"/stockists": {Title: "Stockists", Text: "Find our tea near you.", Widget: "map"},
		"/brewing":   {Title: "Brewing guide", Text: "Use 3 g a cup: green at 75 °C, oolong at 90 °C, black at the boil."},
	}
	for kind, teas := range map[string][]string{
		"Green":  {"Sencha", "Gyokuro", "Dragon Well", "Genmaicha", "Hojicha"},
		"Black":  {"Assam", "Darjeeling", "Keemun", "Ceylon", "Lapsang Souchong"},
		"Oolong": {"Tieguanyin", "Da Hong Pao", "Dong Ding", "Baozhong", "Alishan"},
	} {
		shelf := link{"/" + slug(kind), kind + " tea"}
		var links []link
		for _, tea := range teas {
			product := link{"/tea/" + slug(tea), tea}
			links = append(links, product)
			pages[product.Href] = page{Title: tea, Text: tea + " from this year's harvest, in a 100 g tin.",
				Price: "£8.50", Links: []link{shelf}, Widget: "brewing"}
		}
		pages[shelf.Href] = page{Title: shelf.Text, Text: "From the lightest to the strongest.", Links: links}
	}
	return pages
}

func slug(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "-") }
