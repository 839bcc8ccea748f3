package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// lineIndex holds the offsets of a text's line breaks.
type lineIndex []int

func indexLines(text string) lineIndex {
	var index lineIndex
	for i := range len(text) {
		if text[i] == '\n' {
			index = append(index, i)
		}
	}
	return index
}

func (x lineIndex) lineAt(offset int) int {
	before, _ := slices.BinarySearch(x, offset)
	return before + 1
}

// Both match strings too, so as to leave what is inside them alone.
var (
	jsonComment       = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//.*|(?s:/\*.*?\*/)`)
	jsonTrailingComma = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|,\s*[\]}]`)
	jsonCharacter     = regexp.MustCompile(`'(\\.[0-9a-f]*|.)' `)
)

// strictJSON takes out the comments and trailing commas that editors allow, and keeps every line in place.
func strictJSON(text string) string {
	text = jsonComment.ReplaceAllStringFunc(text, func(m string) string {
		if m[0] == '"' {
			return m
		}
		return " " + strings.Repeat("\n", strings.Count(m, "\n"))
	})
	return jsonTrailingComma.ReplaceAllStringFunc(text, func(m string) string { return strings.TrimPrefix(m, ",") })
}

type jsonReader struct {
	decoder *json.Decoder
	lines   lineIndex
}

func parseJSON(text string) (*node, *syntaxError) {
	text = strings.TrimRight(strictJSON(text), " \t\n")
	if text == "" {
		return &node{}, nil
	}
	r := jsonReader{json.NewDecoder(strings.NewReader(text)), indexLines(text)}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, r.explain(err)
	}
	r.decoder.UseNumber()
	return r.value(0)
}

func (r jsonReader) explain(err error) *syntaxError {
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = r.lines.lineAt(int(syntax.Offset) - 1)
	}
	advice := "check the commas, brackets and double quotes here and on the line above"
	if strings.Contains(err.Error(), "escape") {
		advice = `write each backslash twice, as \\`
	}
	return &syntaxError{line, fmt.Sprintf("this is not valid JSON (%s); %s", jsonCharacter.ReplaceAllString(err.Error(), ""), advice)}
}

func (r jsonReader) value(depth int) (*node, *syntaxError) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, r.explain(err)
	}
	n := &node{line: r.lines.lineAt(int(r.decoder.InputOffset()) - 1)}
	switch token {
	case nil:
		return n, nil
	case json.Delim('['):
		n.kind = listNode
	case json.Delim('{'):
		n.kind = mapNode
	default:
		n.kind, n.text = textNode, fmt.Sprint(token)
		return n, nil
	}
	if depth > maxNesting {
		return nil, tooDeep(n.line)
	}
	for r.decoder.More() {
		if syntax := r.member(n, depth+1); syntax != nil {
			return nil, syntax
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return nil, r.explain(err)
	}
	return n, nil
}

func (r jsonReader) member(of *node, depth int) *syntaxError {
	first, syntax := r.value(depth)
	if syntax != nil {
		return syntax
	}
	if of.kind == listNode {
		of.items = append(of.items, first)
		return nil
	}
	val, syntax := r.value(depth)
	of.fields = append(of.fields, field{first.text, first.line, val})
	return syntax
}
