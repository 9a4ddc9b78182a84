// Free of vitest, so that screenshots and benchmarks use it too.
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';

export const THEMES = ['light', 'dark'] as const;

/** Waits until nothing on the page says that it is loading. */
export async function settled(page: Page) {
  await page.locator('main h1').first().waitFor();
  await page.locator('[role=status][aria-busy=true]').first().waitFor({ state: 'detached' });
}

/** Axe's serious and critical findings on the page as it is, in both themes. */
export async function seriousAxeFindings(page: Page) {
  const findings: string[] = [];
  for (const colorScheme of THEMES) {
    await page.emulateMedia({ colorScheme });
    // Electron cannot open the helper page that axe's default mode needs.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    // Only colours differ between the themes, so the other rules run once.
    if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const { violations } = await axe.analyze();
    for (const { id, nodes } of violations.filter(
      ({ impact }) => impact === 'serious' || impact === 'critical',
    ))
      findings.push(...nodes.map((node) => `${colorScheme} ${id} at ${node.target}: ${node.failureSummary}`));
  }
  return findings;
}
