const onMac = navigator.userAgent.includes('Macintosh');

export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.replace('Mod', onMac ? 'Meta' : 'Ctrl').split('+');
  const key = parts.at(-1) ?? '';
  // Option changes the character on macOS, so there the physical key decides.
  const pressed = onMac && event.altKey ? event.code.replace(/^(Key|Digit)/, '') : event.key;
  // Layouts differ in which digits and signs need Shift.
  const shiftMatters = /^[a-z]/i.test(key);
  return (
    (pressed === ' ' ? 'space' : pressed.toLowerCase()) === key.toLowerCase() &&
    event.ctrlKey === parts.includes('Ctrl') &&
    event.metaKey === parts.includes('Meta') &&
    event.altKey === parts.includes('Alt') &&
    (!shiftMatters || event.shiftKey === parts.includes('Shift'))
  );
}

/** A shortcut as this platform writes it. */
export function formatKeys(keys: string): string {
  if (!onMac) return keys.replace('Mod', 'Ctrl');
  return keys.replace('Mod+', '⌘').replace('Ctrl+', '⌃').replace('Alt+', '⌥').replace('Shift+', '⇧');
}

export function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])')
  );
}

/** Enter and Space belong to the button or link that has the focus. */
export function pressesControl(event: KeyboardEvent): boolean {
  const plain = matchesKeys(event, 'Enter') || matchesKeys(event, 'Space');
  return plain && event.target instanceof Element && event.target.matches('button, a, summary, input');
}
