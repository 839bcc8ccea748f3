package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxYAMLNodes stops aliases from multiplying a small file without end.
const maxYAMLNodes = 1_000_000

type yamlReader struct {
	lines []string
	nodes int
}

func parseYAML(text string) (*node, *syntaxError) {
	r := &yamlReader{lines: strings.Split(text, "\n")}
	documents, err := yamlDocuments(text)
	if err != nil {
		return nil, r.explain(err)
	}
	switch len(documents) {
	case 0:
		return &node{}, nil
	case 1:
		return r.convert(documents[0], 0)
	}
	return nil, &syntaxError{documents[1].Line, `a second YAML document starts here; remove the "---" above it`}
}

// yamlDocuments returns the documents that are not empty.
func yamlDocuments(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if len(doc.Content) > 0 && doc.Content[0].Tag != "!!null" {
			documents = append(documents, doc.Content[0])
		}
	}
}

func (r *yamlReader) convert(y *yaml.Node, depth int) (*node, *syntaxError) {
	if r.nodes++; depth > maxNesting || r.nodes > maxYAMLNodes {
		return nil, tooDeep(y.Line)
	}
	n := &node{line: y.Line}
	switch {
	case y.Kind == yaml.AliasNode:
		return r.convert(y.Alias, depth+1)
	case y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!"), y.Anchor != "" && y.Tag == "!!null":
		return nil, &syntaxError{y.Line, "YAML gives a leading ! or & a meaning of its own; quote the value"}
	case y.Kind == yaml.ScalarNode:
		return r.scalar(y), nil
	}
	for _, child := range y.Content {
		c, err := r.convert(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, c)
	}
	n.kind = listNode
	if y.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(n.items); i += 2 {
			n.fields = append(n.fields, field{n.items[i].text, n.items[i].line, n.items[i+1]})
		}
		n.kind, n.items = mapNode, nil
	}
	return n, nil
}

var yamlComment = regexp.MustCompile(`(?:^|\s)(#.*)`)

func (r *yamlReader) scalar(y *yaml.Node) *node {
	n := &node{kind: textNode, line: y.Line, text: y.Value}
	if y.Tag == "!!null" {
		n.kind, n.text = nullNode, ""
	}
	switch {
	case y.Style&yaml.LiteralStyle != 0:
		n.textLine = y.Line + 1
	case y.Style&yaml.FoldedStyle != 0:
		n.folded = !strings.Contains(r.line(y.Line+1), strings.TrimSpace(y.Value))
	case len(r.line(y.Line)) > longLine:
	case y.Style == 0:
		line := []rune(r.line(y.Line))
		rest := string(line[min(max(y.Column-1, 0), len(line)):])
		_, after, whole := strings.Cut(rest, y.Value)
		n.folded = !whole
		if m := yamlComment.FindStringSubmatch(after); m != nil && !strings.ContainsAny(strings.TrimSuffix(after, m[0]), "]}\"'") &&
			len(m[1]) > 1 && !strings.ContainsAny(m[1][1:2], " \t#") {
			n.comment, _, _ = strings.Cut(strings.TrimSpace(m[1]), " # ")
		}
	}
	return n
}

// longLine is a line that no person wrote. Looking along it for each of its values would take quadratic time.
const longLine = 4096

func (r *yamlReader) line(number int) string {
	if number < 1 || number > len(r.lines) {
		return ""
	}
	return r.lines[number-1]
}

var (
	yamlPrefix    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	yamlAlias     = regexp.MustCompile(`(?:^\s*-\s+|:\s+|[\[,]\s*)(\*[^\s,\]]*)`)
	yamlReserved  = regexp.MustCompile("(?:^\\s*-\\s+|:\\s+|[\\[,]\\s*)([@%`&!]|[>|]\\s*[^\\s+#0-9-])")
	yamlInFlow    = regexp.MustCompile(`[\[{,]\s*(#|[^\s"',][^"',]*[?\[{])`)
	yamlHiddenEnd = regexp.MustCompile(`^[^#]*[:-]\s+\[([^#\]]*\s)?#[^\s"'][^"']*\]`)
	yamlKey       = regexp.MustCompile(`^\s*(?:[\w.]+\.)?(\w+)\s*:`)
	yamlTabIndent = regexp.MustCompile(`^ *-? *\t`)
)

// explain turns the parser's error, which often has no line or the wrong one, into advice.
// It quotes nothing from a line that may hold a secret.
func (r *yamlReader) explain(err error) *syntaxError {
	number := r.firstBadLine(err)
	// A # that hides a closing bracket shows as an error only further down.
	if hidden := slices.IndexFunc(r.lines[:number], yamlHiddenEnd.MatchString); hidden >= 0 && strings.Contains(err.Error(), "did not find expected") {
		number = hidden + 1
	}
	line, problem := r.line(number), yamlPrefix.ReplaceAllString(err.Error(), "")
	if strings.Contains(problem, "anchor") {
		problem = "unknown anchor"
	}
	advice := "check its indent and quotes, and quote a value that holds \": \" or brackets"
	switch alias := yamlAlias.FindStringSubmatch(line); {
	case yamlTabIndent.MatchString(line):
		return &syntaxError{number, "this line is indented with a tab, which YAML forbids; use spaces"}
	case alias != nil && r.mayBeSecret(number):
		return &syntaxError{number, "YAML reads a leading * as an alias; quote the value"}
	case alias != nil:
		return &syntaxError{number, fmt.Sprintf("YAML reads a leading * as an alias; quote the value, as %q", alias[1])}
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal"):
		advice = "a backslash is special inside double quotes, so use single quotes"
	case yamlReserved.MatchString(line):
		advice = "quote a value that starts with a sign such as @, %, &, ! or >"
	case yamlInFlow.MatchString(line):
		advice = "inside [ ] and { }, quote a value that holds ?, #, ${NAME} or brackets"
	}
	return &syntaxError{number, fmt.Sprintf("this is not valid YAML (%s); %s", problem, advice)}
}

// firstBadLine finds the shortest start of the file that fails as the whole file does.
func (r *yamlReader) firstBadLine(err error) int {
	low, high := 1, len(r.lines)
	if m := yamlPrefix.FindStringSubmatch(err.Error()); m != nil && m[1] != "" {
		stated, _ := strconv.Atoi(m[1])
		low = max(1, min(stated, high)-1)
	}
	problem := yamlPrefix.ReplaceAllString(err.Error(), "")
	for low < high {
		middle := (low + high) / 2
		_, partErr := yamlDocuments(strings.Join(r.lines[:middle], "\n") + "\n")
		if partErr != nil && yamlPrefix.ReplaceAllString(partErr.Error(), "") == problem {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// mayBeSecret is false only if the line clearly belongs to a list that holds no secret.
func (r *yamlReader) mayBeSecret(number int) bool {
	table := new(Settings).table()
	for ; number > 0; number-- {
		m := yamlKey.FindStringSubmatch(r.line(number))
		if m == nil {
			continue
		}
		for _, d := range table {
			if d.name() == m[1] {
				return d.secret || d.list == nil
			}
		}
		return true
	}
	return true
}
