import assert from "node:assert/strict";
import { summary } from "../figures.js";
import { timed } from "../pages/driver.js";
import { against, repeated } from "./row.js";

async function inBrowser(stage, side) {
  const [server, folder] = [await stage.server(side, { filled: false }), stage.corpus()];
  return () => stage.scope(async (run) => (await run.import(server, folder)).time);
}

/** Git's fastest way to be durable, and none of the user's own settings. */
const GIT = ["core.fsync=added,committed", "core.fsyncMethod=batch", "gc.auto=0", "maintenance.auto=false"]
  .concat("user.name=Benchmark", "user.email=benchmark@example.invalid")
  .flatMap((setting) => ["-c", setting]);

const gitIn =
  (stage, dir, ...options) =>
  (...args) =>
    stage.run("git", [...GIT, "-C", dir, ...options, ...args], {
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
    });

async function onCommandLine(stage) {
  const corpus = stage.corpus();
  // Otherwise the first to flush would pay for writing the corpus.
  const flushed = (run) => run.run("sync", []);
  const importing = (...options) =>
    stage.scope(async (run) => {
      const dir = run.folder();
      await run.okfhub("init", dir);
      await flushed(run);
      const time = await timed(() => run.okfhub("-C", dir, "import", corpus, ...options));
      assert.equal(
        (await run.okfhub("-C", dir, "status")).pages,
        stage.files.length,
        "The import is incomplete.",
      );
      return time;
    });
  // Unlike git, the plain command also writes every file into the vault's own folder.
  stage.beside = { logOnlyMs: summary(await repeated(3, () => importing("--log-only"))).median };
  return {
    ours: importing,
    reference: () =>
      stage.scope(async (run) => {
        const git = gitIn(run, corpus, `--git-dir=${run.folder()}`, "--work-tree=.");
        await git("init", "--quiet");
        await flushed(run);
        return timed(async () => (await git("add", "."), git("commit", "--quiet", "--message=Import")));
      }),
  };
}

export const IMPORTING = {
  "import-browser": against("yjs", { target: 0.5, prepare: inBrowser }),
  "import-cli": { against: "git", unit: "ms", target: 0.5, prepare: onCommandLine },
};
