package config

import (
	"cmp"
	"slices"

	"github.com/renderscope/renderscope/internal/spell"
)

// Audit says which checks run, and where they draw their lines.
type Audit struct {
	// Off holds the ids of checks to leave out.
	Off List
	// ContentDependent, ContentLost and NearDuplicate are percentages.
	ContentDependent, ContentLost, NearDuplicate int

	ClickDepth, TitleMin, TitleMax, ThinWords, DOMElements int
	CertificateDays, CacheDays                             int
	// FileSize, PageWeight and ImageSize are in bytes, and never zero: see [NoSizeLimit].
	FileSize, PageWeight, ImageSize int64
}

func (a *Audit) table() []*setting {
	return []*setting{
		{key: "audit.off", list: names(&a.Off),
			doc: "Checks to leave out, by id, such as `content-thin`."},
		{key: "audit.content_dependent", value: between(&a.ContentDependent, 1, 100), def: "50",
			doc: "The percentage of a page's text that may be missing from the response."},
		{key: "audit.content_lost", value: between(&a.ContentLost, 1, 100), def: "20",
			doc: "The percentage of the response's text that may vanish on render."},
		{key: "audit.near_duplicate", value: between(&a.NearDuplicate, 1, 100), def: "90",
			doc: "How alike, in percent, two texts are when they count as near duplicates."},
		{key: "audit.click_depth", value: between(&a.ClickDepth, 1, 1000), def: "4",
			doc: "The most clicks that a page may be from the start."},
		{key: "audit.title_min", value: between(&a.TitleMin, 1, 1000), def: "20",
			doc: "The fewest characters in a title."},
		{key: "audit.title_max", value: between(&a.TitleMax, 1, 1000), def: "60",
			doc: "The most characters in a title."},
		{key: "audit.thin_words", value: between(&a.ThinWords, 1, 100_000), def: "200",
			doc: "The fewest words on a page."},
		{key: "audit.dom_elements", value: between(&a.DOMElements, 1, 1_000_000), def: "1400",
			doc: "The most elements on a page."},
		{key: "audit.certificate_days", value: between(&a.CertificateDays, 1, 3650), def: "30",
			doc: "The fewest days that a certificate must have left."},
		{key: "audit.cache_days", value: between(&a.CacheDays, 1, 3650), def: "7",
			doc: "The fewest days for which a static file must be cacheable."},
		{key: "audit.file_size", value: size(&a.FileSize), def: "2MB",
			doc: "The largest HTML, script or style file, after decompression. 0 is no limit."},
		{key: "audit.page_weight", value: size(&a.PageWeight), def: "1600kB",
			doc: "The most that one page may transfer. 0 is no limit."},
		{key: "audit.image_size", value: size(&a.ImageSize), def: "200kB",
			doc: "The largest image. 0 is no limit."},
	}
}

func (l *loader) validateAudit(checks []string) {
	s := l.settings
	for _, off := range s.Audit.Off {
		if checks == nil || slices.Contains(checks, off.Text) {
			continue
		}
		next := "docs/checks.md lists them"
		if near := spell.Nearest(normalKey(off.Text), checks); near != "" {
			next = "did you mean " + near + "?"
		}
		l.fail(off.Source, "audit.off: there is no check called %q; %s", off.Text, next)
	}
	if s.Audit.TitleMin > s.Audit.TitleMax {
		l.fail(cmp.Or(s.sources["audit.title_min"], s.sources["audit.title_max"]),
			"audit.title_min (%d) is over audit.title_max (%d); change one of them", s.Audit.TitleMin, s.Audit.TitleMax)
	}
}
