import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

/** Holds this user's keys, the remotes that they trust and the default hub. It may not exist yet. */
export function configDir(): string {
  const { OKFHUB_CONFIG_DIR, XDG_CONFIG_HOME = "", APPDATA } = process.env;
  if (OKFHUB_CONFIG_DIR) return resolve(OKFHUB_CONFIG_DIR);
  if (process.platform === "win32" && APPDATA) return join(APPDATA, "okfhub");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "okfhub");
  return join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), ".config"), "okfhub");
}
