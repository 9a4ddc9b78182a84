import { go, plural, toast } from '../lib/index.ts';

export function announceAdded(names: string[], trusted: boolean): void {
  const [item] = names;
  const added = `Added ${names.length === 1 && item ? item : plural(names.length, 'server')}`;
  go({ view: 'servers', item });
  if (trusted) toast(`${added}.`);
  else toast(`${added} in quarantine.`, { label: 'Review', run: () => go({ view: 'review', item }) });
}
