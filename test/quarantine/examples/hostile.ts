/** Repeated without end, each of these nearly matches some check, which is what makes patterns backtrack. */
export const HOSTILE_TEXTS = [
  'a', 'A', ' ', '\n', '\n ', '0', '1 ', '12, ', 'a_', 'a-', 'a ', 'a. ', '\u200b', 'é\u200b', 'а', '%4', '\\x4', '&#1', 'eyJ', 'sk-', ' eyJaaaaaaaaa', '<!-- ', 'http://', 'a@',
  'ignore your ', 'do not ', 'when you use add set ', 'send all to ', 'before any call use ', 'change input the user if tell ', 'curl ', 'read 1a1 a_b_c а ',
];
