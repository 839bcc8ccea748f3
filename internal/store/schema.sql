CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE url_record (
    id   INTEGER PRIMARY KEY,
    url  TEXT NOT NULL UNIQUE,
    host TEXT NOT NULL,

    -- The decision, and the pass in which it was made.
    pass        INTEGER NOT NULL,
    action      TEXT NOT NULL,
    reason      TEXT NOT NULL,
    rule        TEXT NOT NULL,
    internal    INTEGER NOT NULL,
    follow      INTEGER NOT NULL,
    follow_rule TEXT NOT NULL,
    indexable   INTEGER NOT NULL,
    start       INTEGER NOT NULL,
    depth       INTEGER NOT NULL,
    parent      INTEGER NOT NULL,
    source      TEXT NOT NULL,

    -- The queue. A bar keeps a URL that the scope rules accept from being requested.
    queue      INTEGER NOT NULL DEFAULT 0,
    attempts   INTEGER NOT NULL DEFAULT 0,
    bar_reason TEXT NOT NULL DEFAULT '',
    bar_rule   TEXT NOT NULL DEFAULT '',

    -- The result, and the pass in which it was accepted.
    result        TEXT NOT NULL DEFAULT '',
    result_pass   INTEGER NOT NULL DEFAULT 0,
    status        INTEGER NOT NULL DEFAULT 0,
    error         TEXT NOT NULL DEFAULT '',
    error_detail  TEXT NOT NULL DEFAULT '',
    redirect      TEXT NOT NULL DEFAULT '',
    sets_cookies  INTEGER NOT NULL DEFAULT 0,
    mime          TEXT NOT NULL DEFAULT '',
    title         TEXT NOT NULL DEFAULT '',
    h1            TEXT NOT NULL DEFAULT '',
    indexed       INTEGER NOT NULL DEFAULT 0,
    noindex_rule  TEXT NOT NULL DEFAULT '',
    nofollow_rule TEXT NOT NULL DEFAULT '',
    link_health   TEXT NOT NULL DEFAULT ''
);
CREATE INDEX url_waiting ON url_record (host, depth, id) WHERE queue = 1;

CREATE TABLE page_record (
    url_id    INTEGER PRIMARY KEY,
    outcome   TEXT NOT NULL,
    notes     TEXT NOT NULL,
    bytes     INTEGER NOT NULL,
    ttfb_ms   REAL NOT NULL,
    fetch_ms  REAL NOT NULL,
    render_ms REAL NOT NULL,
    protocol  TEXT NOT NULL,
    cert_end  INTEGER NOT NULL,
    headers   TEXT NOT NULL,
    facts     BLOB,
    response  BLOB,
    frames    BLOB
);

CREATE TABLE link_record (
    from_id       INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    to_id         INTEGER NOT NULL,
    href          TEXT NOT NULL,
    text          TEXT NOT NULL,
    seen_in       TEXT NOT NULL,
    kind          TEXT NOT NULL,
    nofollow      INTEGER NOT NULL,
    nofollow_rule TEXT NOT NULL,
    PRIMARY KEY (from_id, position)
) WITHOUT ROWID;

CREATE TABLE resource_record (
    page_id  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    url      TEXT NOT NULL,
    type     TEXT NOT NULL,
    seen_in  TEXT NOT NULL,
    PRIMARY KEY (page_id, position)
) WITHOUT ROWID;

CREATE TABLE request_record (
    page_id       INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    url           TEXT NOT NULL,
    method        TEXT NOT NULL,
    type          TEXT NOT NULL,
    status        INTEGER NOT NULL,
    mime          TEXT NOT NULL,
    bytes         INTEGER NOT NULL,
    size          INTEGER NOT NULL,
    cached        INTEGER NOT NULL,
    encoding      TEXT NOT NULL,
    cache_control TEXT NOT NULL,
    blocked       INTEGER NOT NULL,
    rule          TEXT NOT NULL,
    error         TEXT NOT NULL,
    PRIMARY KEY (page_id, position)
) WITHOUT ROWID;

CREATE TABLE console_record (
    page_id  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    uncaught INTEGER NOT NULL,
    text     TEXT NOT NULL,
    url      TEXT NOT NULL,
    line     INTEGER NOT NULL,
    col      INTEGER NOT NULL,
    PRIMARY KEY (page_id, position)
) WITHOUT ROWID;

CREATE TABLE redirect_record (
    from_id    INTEGER NOT NULL,
    location   TEXT NOT NULL,
    to_id      INTEGER NOT NULL,
    status     INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    round_trip INTEGER NOT NULL,
    PRIMARY KEY (from_id, location)
) WITHOUT ROWID;

CREATE TABLE robots_record (
    origin TEXT PRIMARY KEY,
    status INTEGER NOT NULL,
    error  TEXT NOT NULL,
    body   BLOB
);

CREATE VIEW urls AS
SELECT u.url,
       CASE WHEN u.action = 'skip' OR u.bar_reason != '' THEN 'skipped'
            WHEN u.result = '' THEN 'queued'
            ELSE u.result END AS state,
       iif(u.bar_reason != '', u.bar_reason, u.reason) AS reason,
       iif(u.bar_reason != '', u.bar_rule, u.rule) AS rule,
       u.status, u.error, u.redirect, u.depth, u.indexed, u.title, u.h1, u.link_health,
       u.mime, u.error_detail, u.internal, u.action, u.source,
       coalesce((SELECT p.url FROM url_record p WHERE p.id = u.parent), '') AS parent,
       coalesce((SELECT p.outcome FROM page_record p WHERE p.url_id = u.id), '') AS outcome,
       coalesce((SELECT p.notes FROM page_record p WHERE p.url_id = u.id), '') AS notes,
       u.id
FROM url_record u;

CREATE VIEW links AS
SELECT f.url AS "from", t.url AS "to", l.text, l.seen_in, l.kind, l.nofollow, l.nofollow_rule,
       iif(l.href = '', t.url, l.href) AS href
FROM link_record l CROSS JOIN url_record f ON f.id = l.from_id CROSS JOIN url_record t ON t.id = l.to_id;

CREATE VIEW requests AS
SELECT p.url AS page, r.url, r.type, r.status, r.bytes, r.blocked, r.rule,
       r.method, r.mime, r.size, r.cached, r.encoding, r.cache_control, r.error
FROM request_record r CROSS JOIN url_record p ON p.id = r.page_id;

CREATE VIEW redirects AS
SELECT f.url AS "from", coalesce(t.url, r.location) AS "to", r.status, r.kind, r.location
FROM redirect_record r CROSS JOIN url_record f ON f.id = r.from_id LEFT JOIN url_record t ON t.id = r.to_id;

CREATE VIEW console AS
SELECT p.url AS page, c.text, c.uncaught, c.url, c.line, c.col AS "column"
FROM console_record c CROSS JOIN url_record p ON p.id = c.page_id;
