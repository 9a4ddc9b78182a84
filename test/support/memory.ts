import { mkdirSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { runOperation } from '../../src-main/memory/service.ts';
import { Store } from '../../src-main/memory/store/store.ts';
import type { Home } from './home.ts';
import { sandbox } from './sandbox.ts';

export const storeFile = (home: Home) => path.join(home.home, '.ctx', 'store.db');

export const idsIn = (reply: string) => [...new Set(reply.match(/\b[0-9A-HJKMNP-TV-Z]{26}\b/g))];

/** The home's store, opened in this process. */
export function openMemory(home = sandbox()) {
  const store = new Store(storeFile(home));
  onTestFinished(() => store.close());
  const run = (verb: string, input = {}): any => runOperation(store, `memory.${verb}` as any, input);
  const contents = (result): string[] => result.memories.map(({ content }) => content);
  return {
    home,
    file: store.file,
    run,
    add: (content: string, tags = '', more = {}): string =>
      run('remember', { type: 'fact', content, tags, ...more }).memory.id,
    tagsOf: (id: string): string[] => run('show', { id }).memory.tags,
    search: (query: string, more = {}) => contents(run('search', { query, ...more })),
    recall: (query: string) => contents(run('list', { query, limit: 1000 })),
  };
}

/** Another program's connection, which knows only plain SQL. */
export function plainSql(file: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  const db = new Sqlite(file);
  onTestFinished(() => void db.close());
  return Object.assign(db, {
    values: (sql: string) => db.prepare(sql).pluck().all(),
    addNode(id: string, content: string, tags: string[] = [], time = '2026-02-01T09:30:00Z') {
      db.prepare(
        `INSERT INTO nodes (id, type, content, token_estimate, created_at, updated_at) VALUES (?, 'fact', ?, 1, ?, ?)`,
      ).run(id, content, time, time);
      for (const tag of tags) db.prepare('INSERT INTO tags VALUES (?, ?, ?)').run(id, tag, time);
    },
  });
}

/** A store as ctx leaves it at a schema version, with its triggers, and with ctx still connected. */
export function ctxStore(file: string, version: number) {
  const db = plainSql(file);
  const since = (first: number, sql: string) => (version >= first ? sql : '');
  const node = 'TEXT NOT NULL REFERENCES nodes (id) ON DELETE CASCADE';
  const enter = 'INSERT INTO nodes_fts (rowid, content) VALUES (new.rowid, new.content);';
  const leave = `INSERT INTO nodes_fts (nodes_fts, rowid, content) VALUES ('delete', old.rowid, old.content);`;
  db.pragma('journal_mode = WAL');
  db.exec(`
    CREATE TABLE schema_version (version INTEGER PRIMARY KEY, applied_at TEXT NOT NULL);
    INSERT INTO schema_version VALUES (${version}, '');
    CREATE TABLE nodes (id TEXT PRIMARY KEY, type TEXT NOT NULL, content TEXT NOT NULL, summary TEXT,
      token_estimate INTEGER NOT NULL, superseded_by TEXT REFERENCES nodes (id), created_at TEXT NOT NULL,
      updated_at TEXT NOT NULL, metadata TEXT DEFAULT '{}' ${since(3, ', sync_version INTEGER, origin_device TEXT')}
      ${since(5, `, kind TEXT NOT NULL DEFAULT 'memory'`)});
    CREATE TABLE edges (id TEXT PRIMARY KEY, from_id ${node}, to_id ${node}, type TEXT NOT NULL,
      created_at TEXT NOT NULL, metadata TEXT ${since(5, ', document_id TEXT, position INTEGER')},
      UNIQUE (from_id, to_id, type));
    CREATE TABLE tags (node_id ${node}, tag TEXT NOT NULL, created_at TEXT NOT NULL, PRIMARY KEY (node_id, tag));
    CREATE TABLE views (name TEXT PRIMARY KEY, query TEXT NOT NULL, budget INTEGER, created_at TEXT, updated_at TEXT);
    CREATE VIRTUAL TABLE nodes_fts USING fts5 (content, content = nodes);
    CREATE TRIGGER on_insert AFTER INSERT ON nodes BEGIN ${enter} END;
    CREATE TRIGGER on_delete AFTER DELETE ON nodes BEGIN ${leave} END;
    CREATE TRIGGER on_update AFTER UPDATE ON nodes BEGIN ${leave} ${enter} END`);
  return db;
}
