package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/renderscope/renderscope/internal/textfile"
)

func normalKey(key string) string { return strings.ToLower(textfile.Trim(key)) }

var keyPart = regexp.MustCompile(`^[\pL\pN_.$<-]*`)

func (l *loader) unknownKey(source, key string) {
	// What follows a stray colon or equals sign is a value, and may be a secret.
	shown := keyPart.FindString(key)
	if shown != key && l.find(shown) != nil {
		l.fail(source, "%s must be followed by a colon and a space, and then its value", shown)
		return
	}
	if near := l.nearestKeys(shown); len(near) > 0 {
		l.fail(source, "unknown setting %q; did you mean %s?", shown, orList(near))
		return
	}
	section, _, _ := strings.Cut(shown, ".")
	var known []string
	for _, d := range l.table {
		top, _, _ := strings.Cut(d.key, ".")
		if !l.isSection(section) {
			known = append(known, top)
		} else if d.section() == section {
			known = append(known, d.name())
		}
	}
	l.fail(source, "unknown setting %q; here you can write %s", shown, orList(slices.Compact(known)))
}

// nearestKeys looks for the right name in the wrong section, a flag's name, and then a misspelling.
func (l *loader) nearestKeys(key string) []string {
	section, name := "", strings.ReplaceAll(key, "-", "_")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		section, name = name[:dot], name[dot+1:]
	}
	var same, siblings, all []string
	keyOf := map[string]string{}
	for _, d := range l.table {
		if name != "" && (d.name() == name || strings.ReplaceAll(d.flag.name, "-", "_") == name) {
			same = append(same, d.key)
		}
		if d.section() == section {
			siblings = append(siblings, d.name())
		} else if section == "" {
			siblings = append(siblings, d.section())
		}
		all = append(all, d.name())
		keyOf[d.name()] = d.key
	}
	if len(same) > 0 {
		return same
	}
	if near := nearest(name, siblings); near != "" {
		return []string{strings.TrimPrefix(section+"."+near, ".")}
	}
	if near := nearest(name, all); near != "" && !l.isSection(section) {
		return []string{keyOf[near]}
	}
	return nil
}

// nearest returns the option that word most likely misspells, or "" if none is close.
func nearest(word string, options []string) string {
	return nearestWithin(word, options, min(1+len(word)/5, 3))
}

func nearestWithin(word string, options []string, edits int) string {
	best := ""
	for _, option := range options {
		if len(word) > len(option)+edits {
			continue
		}
		if d := distance(word, option); d <= edits {
			best, edits = option, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			change := d[i-1][j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			d[i][j] = min(change, d[i-1][j]+1, d[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}
