package render

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// stackPlace matches a frame of a V8 stack trace that has a URL, which those of our own script do not.
var stackPlace = regexp.MustCompile(`(?m)[ (](https?://\S+?):(\d+):(\d+)[),]?(?: |$)`)

// parseEdits takes the innermost place from the stack trace of each tag.
func parseEdits(stacks map[string]string) []Edit {
	var edits []Edit
	for _, tag := range slices.Sorted(maps.Keys(stacks)) {
		if place := stackPlace.FindStringSubmatch(stacks[tag]); place != nil {
			line, _ := strconv.Atoi(place[2]) // a number too long for an int is no line
			column, _ := strconv.Atoi(place[3])
			edits = append(edits, Edit{Tag: tag, URL: place[1], Line: line, Column: column})
		}
	}
	return edits
}
