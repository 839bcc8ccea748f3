package cookie_test

import (
	"testing"
	"time"

	"github.com/renderscope/renderscope/internal/fetch/cookie"
)

func TestExpiresInEachUsualForm(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for date, want := range map[string]int{
		"Thu, 01 Jan 1970 00:00:01 GMT":    0,
		"Thu, 01-Jan-1970 00:00:01 GMT":    0,
		"Thu, 01-Jan-70 00:00:01 GMT":      0,
		"Thursday, 01-Jan-70 00:00:01 GMT": 0,
		"Wed, 01-Jan-31 00:00:01 GMT":      1,
		"never":                            1,
	} {
		jar := cookie.Apply(nil, []string{"id=1", "id=2; Expires=" + date}, cookie.Place{Host: "shop.test", Path: "/"}, now)
		if len(jar) != want {
			t.Errorf("%s: got %v, want %d cookies", date, jar, want)
		}
	}
}
