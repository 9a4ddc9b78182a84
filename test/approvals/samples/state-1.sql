PRAGMA user_version = 1;
CREATE TABLE schema_versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL);
INSERT INTO schema_versions VALUES ('approvals', 1);
CREATE TABLE approval_log (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL,
  at TEXT NOT NULL,
  tool TEXT NOT NULL,
  project TEXT,
  source TEXT NOT NULL,
  risk TEXT NOT NULL,
  channel_id TEXT,
  outcome TEXT NOT NULL,
  decider TEXT NOT NULL,
  place TEXT,
  who TEXT,
  rule TEXT,
  summary TEXT NOT NULL,
  waited_ms INTEGER NOT NULL,
  title TEXT NOT NULL,
  text TEXT NOT NULL
);
CREATE TABLE approval_waiting (id TEXT PRIMARY KEY, subject TEXT NOT NULL);
CREATE TABLE approval_override (only INTEGER PRIMARY KEY CHECK (only = 1), mode TEXT NOT NULL, until TEXT);
INSERT INTO approval_log VALUES (1, '1a2b3c4d', '2026-12-01T10:00:00.000Z', 'Bash', '/code/app', 'headless', 'dangerous', '7', 'allowed', 'person', 'discord', '42', 'Bash(make)', 'Allowed, and saved as a rule, in Discord.', 1500, 'make', 'make');
INSERT INTO approval_waiting VALUES ('5e6f7a8b', '{"id":"5e6f7a8b","tool":"Bash","project":"/code/app","source":"terminal","risk":"dangerous","channelId":null,"title":"touch waiting","text":"touch waiting"}');
INSERT INTO approval_override VALUES (1, 'deny', NULL);
