import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { toHex } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { systemRandom } from "../../core/ports.ts";
import { ifPresent } from "../system-error.ts";

export const randomName = (): string => toHex(systemRandom(16));

/** Makes the names in a directory durable. Windows neither needs nor allows it. */
export function syncDirectory(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Atomic, durable, and readable by this user alone. Makes the directory if need be. */
export function writeJson(path: string, value: unknown): void {
  const temporary = `${path}.${randomName()}`;
  const made = mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(temporary, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  syncDirectory(dirname(path));
  if (made) syncDirectory(dirname(made));
}

/** What checks a value's shape. Any zod schema does. */
export interface Shape<T> {
  parse(value: unknown): T;
}

/** Undefined if there is no such file. */
export function readJson<T>(path: string, shape: Shape<T>): T | undefined {
  const text = ifPresent(() => readFileSync(path, "utf8"));
  try {
    return text === undefined ? undefined : shape.parse(JSON.parse(text));
  } catch (cause) {
    throw new OkfError("corrupt", `${path} is damaged. Mend it, or restore it from a backup.`, { cause });
  }
}
