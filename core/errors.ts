export const ERROR_CODES = [
  "bad-blob-id",
  "bad-invite",
  "bare",
  "corrupt",
  "duplicate-replica",
  "error",
  "exists",
  "forbidden",
  "invalid",
  "invalid-path",
  "io",
  "limit",
  "locked",
  "no-key",
  "not-a-repository",
  "not-found",
  "protocol",
  "sealed",
  "timeout",
  "unsupported",
  "untrusted-remote",
  "upgrade-required",
  "usage",
  "version-mismatch",
  "wrong-vault",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** Every failure that a user can meet. The message says what happened and what to do about it. */
export class OkfError extends Error {
  override readonly name = "OkfError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
