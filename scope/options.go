package scope

// Entry is one item of a list setting.
type Entry struct {
	Text string
	// Source says where it was written: "file:line", "--flag" or a variable's name. It may be empty.
	Source string
}

// Options are the rules of a crawl. The zero value of each field is its default.
// Comments give the name in a settings file where it differs.
type Options struct {
	// Start defines the site. If it is empty, the hosts of Seeds and URLList do.
	Start []Entry
	// Seeds are more pages, to which the rules apply.
	Seeds []Entry
	// URLList is crawled whatever the rules say. Without Start or Seeds, no link is followed.
	URLList []Entry

	Rewrite Rewrite

	// These lists hold patterns: see [ParsePattern].
	Exclude         []Entry // recorded, never requested
	Include         []Entry // if set, only these
	IncludeLinked   []Entry // also these, when an included page links to them
	Remove          []Entry // as if the link were not there
	AsInternal      []Entry // outside URLs to treat as part of the site
	AsExternal      []Entry // site URLs that only get a status check
	NoIndex         []Entry // links followed, content not kept
	NoFollow        []Entry // content kept, links not followed
	ExternalExclude []Entry // outside URLs that are not checked

	SkipParams bool    // crawl_params: false
	SafeParams []Entry // names that are crawled despite SkipParams; * is any text

	Subdomains        Action  // Check (the default), Crawl or Skip
	SubdomainsInclude []Entry // names such as "blog"; always crawled
	SubdomainsExclude []Entry // skipped, unless also included

	SkipExternal           bool    // check_external: false
	ExternalExcludeDomains []Entry // outside domains whose links are removed
	NoDefaultExcludes      bool    // external_default_excludes: false; see [DefaultExcludes]
	NoHashRoutes           bool    // hash_routes: false

	// MaxDepth is the most links between a start URL and a crawled page; 0 is no limit.
	MaxDepth int
	// SignedIn says that requests carry credentials, so URLs that look like a logout are skipped.
	SignedIn bool

	// Sources says where settings that are not lists were written, by their
	// key, such as "scope.crawl_params". Rules quote it.
	Sources map[string]string
}

// Rewrite says how the site's URLs are changed before any rule sees them.
type Rewrite struct {
	Replace            []Replace // first, in order
	Lowercase          bool      // path and query; parameter names then match in any case
	StripAllParams     bool
	StripParams        []Entry // names; * is any text
	KeepParams         []Entry // never stripped
	StripTrailingSlash bool
}

// Replace replaces every match of a regular expression in the whole URL.
// With may name groups as $1 or ${name}.
type Replace struct {
	Pattern, With, Source string
}

// ruleText names a setting as decisions quote it: "scope.exclude: /blog/* (site.yaml:12)".
func ruleText(key, value, source string) string {
	if source == "" {
		return key + ": " + value
	}
	return key + ": " + value + " (" + source + ")"
}
