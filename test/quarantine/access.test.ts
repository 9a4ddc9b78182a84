// Whoever can reach the API can grant trust, so every way in is tried.
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { operations } from '../../src-main/contract/index.ts';
import { createHome } from '../support/home.ts';
import type { RunningInstance } from '../support/instance.ts';
import { fixtureServer } from '../support/servers/index.ts';

const home = createHome();
let app: RunningInstance;
beforeAll(async () => {
  home.writeConfig({
    mcpServers: { s: fixtureServer([], { startup_mode: 'quarantined' }) },
    groups: { g: ['s'] },
  });
  app = await home.serve();
});
afterAll(home.dispose);

const MCP_PATHS = ['', '/servers/s', '/groups/g', '/search', '/memory', '/approvals'].map(
  (path) => `/mcp${path}`,
);
const CLIENT_ROUTES = [
  ...MCP_PATHS.flatMap((path) => ['POST', 'GET', 'DELETE'].map((method) => `${method} ${path}`)),
  'POST /hooks/PermissionRequest',
];
const ADMIN_ROUTES = [
  ...Object.keys(operations).map((name) => `POST /api/${name}`),
  'GET /api/events',
  'GET /api/servers/s',
];
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** Through node:http, because fetch will not send another Host. */
function statusOf(route: string, headers: Record<string, string>) {
  const [method, path] = route.split(' ');
  return new Promise((resolve, reject) => {
    request(app.url, { method, path, headers }, (response) => resolve(response.destroy().statusCode))
      .on('error', reject)
      .end(method === 'POST' ? '{}' : undefined);
  });
}

async function notAnswering(status: number, routes: string[], headers: Record<string, string>) {
  const wrong: string[] = [];
  for (const route of routes) if ((await statusOf(route, headers)) !== status) wrong.push(route);
  return wrong;
}

test('the client token opens no API operation', async () => {
  expect(await statusOf('POST /api/quarantine.list', bearer(app.adminToken))).toBe(200);
  expect(await notAnswering(401, ADMIN_ROUTES, bearer(app.clientToken))).toEqual([]);
  for (const disguise of [
    '/mcp/../api/quarantine.list',
    '/mcp/%2e%2e/api/quarantine.list',
    '/%61pi/quarantine.list',
  ])
    expect([401, 404]).toContain(await statusOf(`POST ${disguise}`, bearer(app.clientToken)));
});

test.each([{}, bearer(''), bearer('wrong')])('every route refuses %j', async (headers) => {
  expect(await notAnswering(401, [...CLIENT_ROUTES, ...ADMIN_ROUTES], headers)).toEqual([]);
});

test.each<Record<string, string>>([
  { origin: 'https://site.example' },
  { origin: 'null' },
  { origin: 'http://localhost:1' },
  { host: 'site.example' },
  { host: '127.0.0.1.site.example' },
])('every route refuses %j, even with its token', async (foreign) => {
  expect(await notAnswering(403, CLIENT_ROUTES, { ...bearer(app.clientToken), ...foreign })).toEqual([]);
  const others = [...ADMIN_ROUTES, 'GET /app/', 'POST /session'];
  expect(await notAnswering(403, others, { ...bearer(app.adminToken), ...foreign })).toEqual([]);
});
