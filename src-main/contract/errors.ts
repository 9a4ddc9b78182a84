export type ErrorCode =
  | 'invalid_input'
  | 'not_found'
  | 'conflict'
  | 'bad_file'
  | 'storage'
  | 'read_only'
  | 'unavailable'
  | 'not_running'
  | 'needs_login'
  | 'no_keychain'
  | 'timeout'
  | 'too_large'
  | 'unauthorized'
  | 'forbidden'
  | 'internal';

export interface Failure {
  code: ErrorCode;
  message: string;
  remedy: string;
}

/** How a result or failure crosses a boundary that cannot carry an exception. */
export type Envelope<Result = unknown> = { result: Result } | { error: Failure };

/** An expected failure: what happened, and what to try. */
export class GatehouseError extends Error {
  readonly code: ErrorCode;
  readonly remedy: string;

  constructor(code: ErrorCode, message: string, remedy: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.remedy = remedy;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node, SQLite and most libraries put on their errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const STORAGE_REMEDIES: [codes: RegExp, cause: string, remedy: string][] = [
  [/^(ENOSPC|EDQUOT|SQLITE_FULL)/, 'The disk is full', 'Free some space and try again.'],
  [
    /^(EROFS|EACCES|EPERM|SQLITE_READONLY|SQLITE_CANTOPEN)/,
    'A file or folder is read-only or not ours',
    'Check its owner and permissions, and that the disk is mounted for writing.',
  ],
  [/^SQLITE_(CORRUPT|NOTADB)/, 'A database is damaged', 'Restore it from a backup, or move it aside.'],
  [/^SQLITE_IOERR/, 'The disk refused a write', 'Check that it is mounted and has free space.'],
  [/^SQLITE_BUSY/, 'Another program holds a database', 'Try again in a moment.'],
];

export function toFailure(error: unknown): Failure {
  if (error instanceof GatehouseError)
    return { code: error.code, message: error.message, remedy: error.remedy };
  const storage = STORAGE_REMEDIES.find(([codes]) => codes.test(codeOf(error) ?? ''));
  if (storage)
    return { code: 'storage', message: `${storage[1]} (${messageOf(error)}).`, remedy: storage[2] };
  return {
    code: 'internal',
    message: `Unexpected error: ${messageOf(error)}`,
    remedy: 'This is a bug in Gatehouse. Report it with logs/gatehouse.log.',
  };
}

export function fromFailure({ code, message, remedy }: Failure): GatehouseError {
  return new GatehouseError(code, message, remedy);
}

export function unwrap<Result>(envelope: Envelope<Result>): Result {
  if ('error' in envelope) throw fromFailure(envelope.error);
  return envelope.result;
}

/** Cause and remedy as one line, for places that take only text. */
export function explain(error: unknown): string {
  const { message, remedy } = toFailure(error);
  return `${message} ${remedy}`;
}
