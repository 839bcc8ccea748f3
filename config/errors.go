package config

import (
	"fmt"
	"strconv"
	"strings"
)

// An Error lists the mistakes in the settings. Every error from [Load] is an *Error.
// None of its text holds a secret.
type Error struct {
	// Problems are one message each, starting with the file:line, flag or variable at fault if there is one.
	Problems []string
}

// shownProblems keeps a wrong file of a million lines from filling the terminal.
const shownProblems = 20

// Error gives the problems one a line.
func (e *Error) Error() string {
	if len(e.Problems) == 1 {
		return e.Problems[0]
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%d mistakes in the settings:", len(e.Problems))
	for _, p := range e.Problems[:min(len(e.Problems), shownProblems)] {
		b.WriteString("\n  " + p)
	}
	if more := len(e.Problems) - shownProblems; more > 0 {
		fmt.Fprintf(&b, "\n  and %d more", more)
	}
	return b.String()
}

func (l *loader) fail(source, format string, args ...any) {
	l.problems = append(l.problems, located(source, fmt.Sprintf(format, args...)))
}

func (l *loader) warn(source, format string, args ...any) {
	l.settings.warnings = append(l.settings.warnings, located(source, fmt.Sprintf(format, args...)))
}

func located(source, message string) string {
	if source != "" {
		message = source + ": " + message
	}
	return redact(message)
}

func position(path string, line int) string {
	if line <= 0 {
		return path
	}
	return path + ":" + strconv.Itoa(line)
}
