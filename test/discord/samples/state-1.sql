PRAGMA user_version = 1;
CREATE TABLE schema_versions (owner TEXT PRIMARY KEY, version INTEGER NOT NULL);
INSERT INTO schema_versions VALUES ('discord', 1);
CREATE TABLE discord_conversations (channel_id TEXT PRIMARY KEY, project TEXT NOT NULL, session_id TEXT NOT NULL);
INSERT INTO discord_conversations VALUES ('11', '/code/app', '0b8f6c1e-52a7-4c53-9d0e-3f1a2b4c5d6e');
CREATE TABLE discord_prompts (
  message_id TEXT PRIMARY KEY, channel_id TEXT NOT NULL, request_id TEXT NOT NULL, content TEXT NOT NULL, outcome TEXT
);
INSERT INTO discord_prompts VALUES ('21', '11', 'a1b2c3d4', '**Run a command**', NULL);
