import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

/** Holds this user's keys, the remotes that they trust and the default hub. It may not exist yet. */
export function configDir(env: NodeJS.ProcessEnv = process.env, home = homedir()): string {
  const { OKFHUB_CONFIG_DIR, XDG_CONFIG_HOME = "", APPDATA } = env;
  if (OKFHUB_CONFIG_DIR) return resolve(OKFHUB_CONFIG_DIR);
  if (process.platform === "win32" && APPDATA) return join(APPDATA, "okfhub");
  if (process.platform === "darwin") return join(home, "Library", "Application Support", "okfhub");
  return join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(home, ".config"), "okfhub");
}
