import { isSystemError } from "./system-error.ts";

/** Whether a process of this computer has that id. */
export function isRunning(pid: number): boolean {
  try {
    return Number.isInteger(pid) && pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return isSystemError(error, "EPERM");
  }
}
