// Runs before every test file, so that even code called in this process cannot reach the real home.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(path.join(tmpdir(), 'gatehouse-home-'));
const INHERITED = /^(CLAUDE|ANTHROPIC|GATEHOUSE_HOME|DISCORD|CTX_|MCP_|XDG_|DBUS_|APPDATA|LOCALAPPDATA)/;
for (const name of Object.keys(process.env)) if (INHERITED.test(name)) delete process.env[name];
Object.assign(process.env, { HOME: home, USERPROFILE: home, GATEHOUSE_HOME: path.join(home, '.gatehouse') });
afterAll(() => rmSync(home, { recursive: true, force: true }));
