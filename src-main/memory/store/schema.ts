/** The newest of ctx's schema versions that we know, and the one new stores get. */
export const CTX_VERSION = 6;

/** The version of our own tables. Raised only by a change that older releases must not write to. */
export const GATEHOUSE_FORMAT = 1;

export const DEFAULT_QUERY = 'tag:tier:pinned OR tag:tier:working';
export const DEFAULT_BUDGET = 50_000;

const NOW = `strftime('%Y-%m-%dT%H:%M:%SZ')`;
const NODE = 'REFERENCES nodes (id) ON DELETE CASCADE';

/** What ctx needs in order to use the file too, less its triggers and the tables of its sync server. */
export const CTX_TABLES = `
  CREATE TABLE schema_version (version INTEGER PRIMARY KEY, applied_at TEXT NOT NULL);
  CREATE TABLE nodes (
    id TEXT PRIMARY KEY, type TEXT NOT NULL, content TEXT NOT NULL, summary TEXT,
    token_estimate INTEGER NOT NULL, superseded_by TEXT REFERENCES nodes (id),
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL, metadata TEXT DEFAULT '{}',
    sync_version INTEGER DEFAULT 0, origin_device TEXT, kind TEXT NOT NULL DEFAULT 'memory'
  );
  CREATE TABLE edges (
    id TEXT PRIMARY KEY, from_id TEXT NOT NULL ${NODE}, to_id TEXT NOT NULL ${NODE}, type TEXT NOT NULL,
    created_at TEXT NOT NULL, metadata TEXT DEFAULT '{}', document_id TEXT ${NODE}, position INTEGER,
    UNIQUE (from_id, to_id, type)
  );
  CREATE TABLE tags (
    node_id TEXT NOT NULL ${NODE}, tag TEXT NOT NULL, created_at TEXT NOT NULL, PRIMARY KEY (node_id, tag)
  );
  CREATE TABLE views (
    name TEXT PRIMARY KEY, query TEXT NOT NULL, budget INTEGER DEFAULT ${DEFAULT_BUDGET},
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL
  );
  CREATE TABLE pending (key TEXT PRIMARY KEY, value TEXT NOT NULL, created_at TEXT NOT NULL);
  CREATE TABLE access_log (
    id INTEGER PRIMARY KEY, node_id TEXT NOT NULL ${NODE}, accessed_at TEXT NOT NULL,
    agent TEXT NOT NULL DEFAULT '', access_type TEXT NOT NULL, query_context TEXT NOT NULL DEFAULT ''
  );
  CREATE VIRTUAL TABLE nodes_fts USING fts5 (content, content = nodes);
  CREATE INDEX idx_nodes_created ON nodes (created_at);
  CREATE INDEX idx_nodes_superseded ON nodes (superseded_by);
  CREATE INDEX idx_edges_to ON edges (to_id);
  CREATE INDEX idx_tags_tag ON tags (tag);
  INSERT INTO schema_version VALUES (${CTX_VERSION}, ${NOW});
  INSERT INTO views VALUES ('default', '${DEFAULT_QUERY}', ${DEFAULT_BUDGET}, ${NOW}, ${NOW});
`;

/** Its presence marks a store that needs no backup before we write to it. */
export const MARKER_TABLE = 'CREATE TABLE gatehouse_store (format INTEGER NOT NULL, backup TEXT)';
