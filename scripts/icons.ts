// Draws the PNG icons in assets/, which are committed. Takes the path of a Chromium to draw with.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import type { TrayIcon } from '../src-main/desktop/icons.ts';

const ASSETS = path.resolve(import.meta.dirname, '../assets');
const GATE = 'M1 2h3v2h2.5v-2h3v2h2.5v-2h3v13h-4.5v-4.5a2.5 2.5 0 0 0-5 0v4.5h-4.5z';

/** Each state has a shape of its own, because macOS shows no colour. */
const BADGES: Partial<Record<TrayIcon, { colour: string; shape: string }>> = {
  waiting: { colour: '#f59e0b', shape: '<circle cx="12.25" cy="12.25" r="3.75"/>' },
  review: {
    colour: '#f59e0b',
    shape: '<path fill-rule="evenodd" d="M12.25 8l3.75 4-3.75 4-3.75-4zm0 2.4l-1.5 1.6 1.5 1.6 1.5-1.6z"/>',
  },
  degraded: {
    colour: '#ef4444',
    shape: '<path fill-rule="evenodd" d="M12 7.5l4 8.5h-8zm-.5 3.5v2.5h1v-2.5zm0 3.2v1h1v-1z"/>',
  },
  override: {
    colour: '#ef4444',
    shape: '<path fill-rule="evenodd" d="M8.5 8.5h7.5v7.5h-7.5zm1.5 3v1.5h4.5v-1.5z"/>',
  },
};
const STATES: TrayIcon[] = ['running', 'starting', 'waiting', 'review', 'degraded', 'override'];

function traySvg(state: TrayIcon, template: boolean): string {
  const badge = BADGES[state];
  // This blue stands out from both dark and light panels.
  const [gateColour, badgeColour] = template ? ['#000', '#000'] : ['#6b80f5', badge?.colour ?? ''];
  const clearing = badge?.shape.replace('fill-rule="evenodd"', '') ?? '';
  return `<svg viewBox="0 0 16 16">
    <mask id="clear"><rect width="16" height="16" fill="#fff"/>
      <g stroke="#000" stroke-width="2.2" stroke-linejoin="round">${clearing}</g></mask>
    <path d="${GATE}" fill="${gateColour}" opacity="${state === 'starting' ? 0.45 : 1}" mask="url(#clear)"/>
    <g fill="${badgeColour}">${badge?.shape ?? ''}</g></svg>`;
}

const browser = await chromium.launch({ executablePath: process.argv[2] ?? '/usr/bin/chromium' });
const page = await browser.newPage();

async function draw(file: string, svg: string, size: number, margin = 0): Promise<void> {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body { margin: ${margin}px } svg { display: block }</style>${svg}`);
  await page.screenshot({ path: path.join(ASSETS, file), omitBackground: true });
}

const appIcon = readFileSync(path.join(ASSETS, 'icon.svg'), 'utf8');
await draw('icon-256.png', appIcon, 256, 8);
await draw('icon-512.png', appIcon, 512, 16);
await draw('icon-mac.png', appIcon, 1024, 100);
for (const state of STATES) {
  await draw(`tray/${state}.png`, traySvg(state, false), 32);
  await draw(`tray/${state}Template.png`, traySvg(state, true), 16);
  await draw(`tray/${state}Template@2x.png`, traySvg(state, true), 32);
}
await browser.close();
