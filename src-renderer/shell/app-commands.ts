import type { AppState } from '../lib/app-state.ts';
import { call, type Command, go, toast } from '../lib/index.ts';
import { VIEW_NAMES } from '../lib/route.svelte.ts';
import { VIEWS } from './views.ts';

/** The commands that are on offer in every view. */
export function appCommands({ servers }: AppState, openPalette: () => void): Command[] {
  return [
    ...VIEW_NAMES.map((view, index) => ({
      title: `Go to ${VIEWS[view].title}`,
      keys: `Mod+${index + 1}`,
      whileTyping: true,
      run: () => go({ view }),
    })),
    {
      title: 'Search this view',
      keys: 'Mod+F',
      whileTyping: true,
      run: () => document.querySelector<HTMLElement>('main input[type=search]')?.focus(),
    },
    { title: 'Show all commands', keys: 'Mod+K', whileTyping: true, run: openPalette },
    ...(['light', 'dark', 'system'] as const).map((theme) => ({
      title: `Use the ${theme} theme`,
      run: () => call('config.set', { changes: [{ path: ['desktop', 'theme'], value: theme }] }),
    })),
    ...(servers.data ?? []).flatMap(({ name, state }) => {
      const verb = state === 'disabled' || state === 'auto_disabled' ? 'Enable' : 'Disable';
      return [
        { title: `Open ${name}`, detail: 'Server', run: () => go({ view: 'servers', item: name }) },
        {
          title: `${verb} ${name}`,
          detail: 'Server',
          async run(): Promise<void> {
            await call(verb === 'Enable' ? 'server.enable' : 'server.disable', { name });
            toast(`${verb}d ${name}.`);
          },
        },
      ];
    }),
  ];
}
