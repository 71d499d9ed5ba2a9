import { getSystemErrorMap } from "node:util";
import { messageOf } from "../core/errors.ts";

/** Whether the operating system refused something: for one of these reasons, if any are given. */
export const isSystemError = (error: unknown, ...codes: readonly string[]): error is NodeJS.ErrnoException =>
  error instanceof Error &&
  "syscall" in error &&
  (codes.length === 0 || ("code" in error && codes.includes(String(error.code))));

/** "permission denied", without the call and the path that Node adds. */
export const reasonOf = (error: unknown): string =>
  (isSystemError(error) && getSystemErrorMap().get(error.errno ?? 0)?.[1]) || messageOf(error);

/** Undefined where `read` finds no such file. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}
