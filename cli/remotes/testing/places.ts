import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../../core/sync/testing/vaults.ts";
import { withReplica } from "../../replica/open.ts";
import { CLI, sandbox } from "../../testing/sandbox.ts";

/** Like ssh, it has a shell read its last argument. It also notes all its arguments, a line for each run. */
const FAKE_SSH = `#!/bin/sh
(IFS='|'; printf '%s\\n' "$*") >> "$HOME/ssh.log"
for command; do :; done
exec sh -c "$command"
`;

/** A computer whose `ssh` reaches its own shell, where `okfhub` is on the PATH. */
export function withFakeSsh() {
  const box = sandbox();
  box.write({ "bin/ssh": FAKE_SSH, "bin/okfhub": `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` });
  for (const program of ["ssh", "okfhub"]) chmodSync(box.path("bin", program), 0o755);
  Object.assign(box.env, {
    HOME: box.dir,
    PATH: `${box.path("bin")}:${process.env.PATH}`,
    OKFHUB_SSH: "ssh",
  });
  const sshRuns = () => (existsSync(box.path("ssh.log")) ? box.read("ssh.log").trimEnd().split("\n") : []);
  return { ...box, sshRuns };
}

/** `a`, with one page, pushed to the bare `hub` at `url`. */
export async function pushed(box: ReturnType<typeof sandbox>, url = box.path("hub")) {
  box.write({ "a/first.md": "First\n" });
  await Promise.all([box.json("init", "a"), box.json("init", "--bare", "hub")]);
  await box.json("-C", "a", "remote", "add", url);
  return box.json("-C", "a", "sync");
}

/** Each file's bytes and time. LMDB's table of readers changes with every reader, and holds no data. */
export const fingerprint = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(dir, path)).isFile() && !path.endsWith("lock.mdb"))
    .map((path) => `${path} ${statSync(join(dir, path)).mtimeMs} ${digest(readFileSync(join(dir, path)))}`)
    .sort();

/** Reads a bare replica from inside the test. */
export const inBare = <T>(dir: string, body: Parameters<typeof withReplica<T>>[1]) =>
  withReplica({ dir }, body);

export const pathsIn = (dir: string) =>
  inBare(dir, async ({ pages }) => (await pages.list()).map(({ path }) => path));
