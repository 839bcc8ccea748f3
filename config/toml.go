package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlReader builds the tree from the library's syntax tree, the only form of it that has positions.
// A key given twice stays twice, for the file reader to report.
type tomlReader struct {
	parser unstable.Parser
	lines  lineIndex
	// tables are the sections made by headers and dotted keys, which later lines may add to.
	tables map[tomlPlace]*node
}

type tomlPlace struct {
	parent *node
	key    string
}

func parseTOML(text string) (*node, *syntaxError) {
	r := &tomlReader{lines: indexLines(text), tables: map[tomlPlace]*node{}}
	r.parser.Reset([]byte(text))
	root := &node{kind: mapNode, line: 1}
	current := root
	for r.parser.NextExpression() {
		switch e := r.parser.Expression(); e.Kind {
		case unstable.KeyValue:
			if err := r.keyValue(current, e, 0); err != nil {
				return nil, err
			}
		case unstable.Table:
			parent, key, line := r.descend(root, e)
			current = r.table(parent, key, line, mapNode)
		case unstable.ArrayTable:
			parent, key, line := r.descend(root, e)
			array := r.table(parent, key, line, listNode)
			current = &node{kind: mapNode, line: line}
			array.items = append(array.items, current)
		default:
		}
	}
	if err := r.parser.Error(); err != nil {
		return nil, r.explain(err, len(text))
	}
	return root, nil
}

var tomlCharacter = regexp.MustCompile(`:? ?(U\+[0-9A-F]+( '.+')?)`)

func (r *tomlReader) explain(err error, end int) *syntaxError {
	offset := end - 1
	if e, ok := errors.AsType[*unstable.ParserError](err); ok && len(e.Highlight) > 0 {
		offset = int(r.parser.Range(e.Highlight).Offset)
	}
	advice := `write key = value, with text in quotes, as timeout = "30s"`
	if strings.Contains(err.Error(), "escape") {
		advice = "a backslash is special inside double quotes, so use single quotes"
	}
	return &syntaxError{r.lines.lineAt(offset), fmt.Sprintf("this is not valid TOML (%s); %s", tomlCharacter.ReplaceAllString(err.Error(), ""), advice)}
}

// descend follows a dotted key to the table that holds its last part.
func (r *tomlReader) descend(from *node, e *unstable.Node) (parent *node, key string, line int) {
	for parts := e.Key(); parts.Next(); {
		key, line = string(parts.Node().Data), r.lines.lineAt(int(parts.Node().Raw.Offset))
		if !parts.IsLast() {
			from = r.table(from, key, line, mapNode)
		}
	}
	return from, key, line
}

func (r *tomlReader) table(parent *node, key string, line int, kind nodeKind) *node {
	place := tomlPlace{parent, key}
	if n := r.tables[place]; n != nil && n.kind == kind {
		return n
	}
	n := &node{kind: kind, line: line}
	r.tables[place] = n
	parent.fields = append(parent.fields, field{key, line, n})
	return n
}

func (r *tomlReader) keyValue(in *node, e *unstable.Node, depth int) *syntaxError {
	parent, key, line := r.descend(in, e)
	val, err := r.value(e.Value(), line, depth)
	parent.fields = append(parent.fields, field{key, line, val})
	return err
}

func (r *tomlReader) value(v *unstable.Node, line, depth int) (*node, *syntaxError) {
	if v.Raw.Length > 0 {
		line = r.lines.lineAt(int(v.Raw.Offset))
	}
	if depth > maxNesting {
		return nil, tooDeep(line)
	}
	n := &node{line: line}
	switch v.Kind {
	case unstable.Array:
		n.kind = listNode
		for items := v.Children(); items.Next(); {
			child, err := r.value(items.Node(), line, depth+1)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, child)
		}
	case unstable.InlineTable:
		n.kind = mapNode
		for pairs := v.Children(); pairs.Next(); {
			if err := r.keyValue(n, pairs.Node(), depth+1); err != nil {
				return nil, err
			}
		}
	default:
		n.kind, n.text = textNode, string(v.Data)
		if raw := string(r.parser.Raw(v.Raw)); strings.Contains(raw, "\n") {
			n.textLine = line
			// TOML drops a line break right after the opening quotes.
			if strings.HasPrefix(raw[len(`"""`):], "\n") {
				n.textLine++
			}
		}
	}
	return n, nil
}
