package render

import (
	"context"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
)

// limits are the thresholds of the watchdog. Tests lower them.
type limits struct {
	// A tab and a Chrome are replaced after this many pages, as both grow slowly with use.
	tabPages, processPages int64
	// memoryPerTab is how many bytes of private memory Chrome may hold for each tab.
	memoryPerTab int64
	// A Chrome that does not answer within frozenAfter is killed. It is asked every interval.
	frozenAfter, interval time.Duration
}

func defaultLimits() limits {
	return limits{tabPages: 100, processPages: 5000, memoryPerTab: 600 << 20, frozenAfter: 15 * time.Second, interval: 3 * time.Second}
}

// tabLifetime returns how many pages a new tab is to render. The first tabs get different numbers, or
// all would grow and be replaced together, and memory would swing.
func (p *process) tabLifetime() int64 {
	if nth, tabs := p.opened.Add(1)-1, int64(p.Tabs); nth < tabs {
		return p.limits.tabPages + p.limits.tabPages*nth/tabs
	}
	return p.limits.tabPages
}

// watch kills a frozen Chrome and retires a bloated one. It returns when Chrome is gone.
func (p *process) watch() {
	ticker := time.NewTicker(p.limits.interval)
	defer ticker.Stop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-ticker.C:
		}
		if p.alive() && p.Remote == "" && p.pages.Load() > 0 && p.residentMemory() > p.limits.memoryPerTab*int64(p.Tabs+1) {
			p.worn.Store(true)
		}
	}
}

// alive reports whether Chrome answers, and kills it if it does not.
func (p *process) alive() bool {
	ctx, cancel := context.WithTimeout(p.ctx, p.limits.frozenAfter)
	defer cancel()
	if _, err := cdp.Call(ctx, p.session, browser.GetVersion, cdp.Empty{}); err != nil {
		p.kill()
		return false
	}
	return true
}

// residentMemory returns the private resident bytes of Chrome's processes. It is 0 where there is no /proc,
// and there only the page counts apply.
func (p *process) residentMemory() int64 {
	info, err := call(p.ctx, p.session, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return 0
	}
	var pages int64
	for _, child := range info.ProcessInfo {
		statm, _ := os.ReadFile("/proc/" + strconv.FormatInt(child.ID, 10) + "/statm") // it may have just ended
		if fields := strings.Fields(string(statm)); len(fields) > 2 {
			resident, _ := strconv.ParseInt(fields[1], 10, 64)
			shared, _ := strconv.ParseInt(fields[2], 10, 64)
			pages += resident - shared
		}
	}
	return pages * int64(os.Getpagesize())
}
