const SECRET_KEY =
  /token|secret|passw|credential|auth|cookie|(?:api|access|private)[_-]?key|_key$|(?:^|_)pat$/i;

/** Whether a literal value under this variable, header or flag name should be treated as a secret. */
export function looksSecret(key: string, value: string): boolean {
  return value !== '' && !value.includes('${') && SECRET_KEY.test(key);
}
