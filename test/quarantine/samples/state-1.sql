PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE keychain_names (name TEXT PRIMARY KEY);
CREATE TABLE quarantine_definitions (
     server TEXT NOT NULL REFERENCES quarantine_servers ON DELETE CASCADE,
     hash TEXT NOT NULL,
     kind TEXT NOT NULL,
     name TEXT NOT NULL,
     status TEXT NOT NULL,
     listedAt INTEGER NOT NULL,
     body TEXT NOT NULL,
     PRIMARY KEY (server, hash)
   );
INSERT INTO "quarantine_definitions" VALUES('s','f772d9ac81a8a44572a456de1a749ba50d2d545e7006548ac0a5be067af87b31','tool','a','pinned',1798195518675,'{"name":"a","description":"A","inputSchema":{"type":"object","properties":{}}}');
INSERT INTO "quarantine_definitions" VALUES('s','5b048b7ad940814a94ca87ec650c490c2ff9bfe2a4fc3779b45f4ec7d1142658','tool','b','waiting',1798195518684,'{"name":"b","description":"B","inputSchema":{"type":"object","properties":{}}}');
CREATE TABLE quarantine_log (
     id INTEGER PRIMARY KEY,
     at TEXT NOT NULL,
     server TEXT NOT NULL,
     action TEXT NOT NULL,
     "by" TEXT NOT NULL,
     detail TEXT NOT NULL,
     notice TEXT
   );
INSERT INTO "quarantine_log" VALUES(1,'2026-12-25T10:45:18.202Z','s','trusted','config','node server.js','granted');
INSERT INTO "quarantine_log" VALUES(2,'2026-12-25T10:45:18.676Z','s','pinned','server','1 definition: a',NULL);
INSERT INTO "quarantine_log" VALUES(3,'2026-12-25T10:45:18.684Z','s','held','server','1 definition: b','waiting');
CREATE TABLE quarantine_servers (
     name TEXT PRIMARY KEY,
     trusted TEXT,
     launch TEXT,
     seen TEXT NOT NULL,
     putBack INTEGER NOT NULL,
     pinNext INTEGER NOT NULL,
     mode TEXT NOT NULL,
     inspected TEXT
   );
INSERT INTO "quarantine_servers" VALUES('s','6c2c73690b1111ca0e30f145f141770c0a6636274ad06111025dabe3e49c687d','{"command":"node server.js","env":{"PATH":"/bin"}}','6c2c73690b1111ca0e30f145f141770c0a6636274ad06111025dabe3e49c687d',0,0,'active',NULL);
CREATE TABLE schema_versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL);
INSERT INTO "schema_versions" VALUES('secrets',1);
INSERT INTO "schema_versions" VALUES('quarantine',1);
INSERT INTO "schema_versions" VALUES('quarantine-log',1);
CREATE INDEX quarantine_log_notices ON quarantine_log (notice) WHERE notice IS NOT NULL;
COMMIT;
