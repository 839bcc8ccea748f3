package store

// A Group counts some URLs, and names the first few.
type Group struct {
	Count    int
	Examples []string
}

// Changes says how a pass has changed the file. A URL can be in several groups.
type Changes struct {
	// LeftIndex and JoinedIndex hold the URLs that search no longer finds, and newly finds.
	LeftIndex, JoinedIndex Group
	// Skipped holds the crawled pages that are now skipped, or only checked.
	Skipped Group
	// LeftInventory holds the URLs that are no longer in the file. Unreachable is the part of them that
	// no rule removes or rewrites, but that nothing leads to any more.
	LeftInventory, Unreachable Group
	// Queued holds the pages that newly wait for a visit, and Unchecked the URLs that newly wait for a check.
	Queued, Unchecked Group
	// LinksBefore and LinksAfter count the links in the inventory.
	LinksBefore, LinksAfter int
}
