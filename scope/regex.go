package scope

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

var lookaround = regexp.MustCompile(`\(\?<?[=!]`)

func compileRegex(expr string) (*regexp.Regexp, error) {
	regex, err := regexp.Compile(expr)
	if err == nil {
		return regex, nil
	}
	fault := err.Error()
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		fault = string(syntaxErr.Code)
	}
	advice := `put \ before a character that is meant literally`
	switch {
	case lookaround.MatchString(expr):
		fault, advice = "there is no look-ahead or look-behind", "say what to leave out in a rule of its own"
	case strings.HasPrefix(expr, "*"):
		advice = "write .* for any text"
	}
	return nil, fmt.Errorf("`%s` is not a Go regular expression (%s); %s", expr, fault, advice)
}

// requiredText returns lower-case strings, one of which is in any ASCII text
// that the expression matches, or nil if it finds none. Searching for them
// first is far cheaper than running the expression, and most rules fail on most URLs.
func requiredText(expr string) []string {
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil
	}
	return required(tree)
}

func required(re *syntax.Regexp) []string {
	switch op := re.Op; {
	case op == syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}
	case op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && re.Min > 0:
		return required(re.Sub[0])
	case op == syntax.OpConcat:
		var best []string
		for _, sub := range re.Sub {
			if needles := required(sub); rarity(needles) > rarity(best) {
				best = needles
			}
		}
		return best
	case op == syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			needles := required(sub)
			if needles == nil {
				return nil
			}
			all = append(all, needles...)
		}
		return all
	}
	return nil
}

// rarity scores needles by their shortest, not counting the scheme and host,
// which nearly every URL of a crawl shares.
func rarity(needles []string) int {
	score := 0
	for i, needle := range needles {
		if _, rest, found := strings.Cut(needle, "://"); found {
			_, needle, _ = strings.Cut(rest, "/")
		} else if strings.HasPrefix(needle, "http") {
			needle = ""
		}
		if n := len(needle) + 1; i == 0 || n < score {
			score = n
		}
	}
	return score
}
