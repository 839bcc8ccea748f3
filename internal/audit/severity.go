package audit

import (
	"fmt"
	"strings"
)

// A Severity ranks a check. A greater one is worse.
type Severity int

// The severities.
const (
	Low Severity = iota + 1
	Medium
	High
	Critical
)

func (s Severity) String() string {
	if s < Low || s > Critical {
		return "none"
	}
	return [...]string{"low", "medium", "high", "critical"}[s-Low]
}

// ParseSeverity reads the name of a severity, in any case.
func ParseSeverity(name string) (Severity, error) {
	for s := Low; s <= Critical; s++ {
		if strings.EqualFold(name, s.String()) {
			return s, nil
		}
	}
	return 0, fmt.Errorf("%q is not a severity; use critical, high, medium or low", name)
}

// MarshalText writes the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the severity's name.
func (s *Severity) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSeverity(string(text))
	return err
}
