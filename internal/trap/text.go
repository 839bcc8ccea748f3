package trap

import (
	"regexp"
	"strings"
	"unicode"
)

// clockTime matches what changes between two requests for one page: a time with seconds, and the
// time that the server took.
var clockTime = regexp.MustCompile(`\d\d?:\d\d:\d\d(?:\.\d+)?|\d\.\d+ ?(?:ms|secs?|seconds)\b`)

func normalise(text string) string { return clockTime.ReplaceAllString(strings.ToLower(text), " ") }

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func hasDigit(s string) bool { return strings.ContainsFunc(s, isDigit) }

func isNumber(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !isDigit(r) })
}

// digest hashes, in order, the words that are not masked. A nil mask keeps all.
func digest(words []string, masked func(string) bool) (h uint64) {
	for _, word := range words {
		if masked == nil || !masked(word) {
			h = mix(h, hash(word))
		}
	}
	return h
}

// vocabulary is digest without regard to order or repetition.
func vocabulary(words []string, masked func(string) bool) (h uint64) {
	distinct := map[string]bool{}
	for _, word := range words {
		if !distinct[word] && !masked(word) {
			distinct[word] = true
			h += mix(0, hash(word))
		}
	}
	return h
}

// echoes returns a mask for the words that the texts consist of.
func echoes(texts ...string) func(string) bool {
	set := map[string]bool{}
	for _, text := range texts {
		for _, word := range splitWords(strings.ToLower(text)) {
			set[word] = true
		}
	}
	return func(word string) bool { return set[word] }
}
