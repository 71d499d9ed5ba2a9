const TESTS = "\\.test\\.ts$|/testing/";

/** Source in `folder` imports nothing of ours but its own folder and `allowed`. */
const layer = (folder, allowed, to = {}) => ({
  name: `${folder}-imports`,
  severity: "error",
  from: { path: `^${folder}/`, pathNot: TESTS },
  to: { dependencyTypes: ["local"], pathNot: `^(${[`${folder}/`, ...allowed].join("|")})`, ...to },
});

export default {
  forbidden: [
    layer("wasm", []),
    layer("core", ["wasm/"]),
    layer("worker", ["core/", "wasm/"]),
    layer("sw", ["worker/", "core/"]),
    layer("web", ["worker/(client|support)", "sw/register", "core/"], { dependencyTypesNot: ["type-only"] }),
    layer("cli", ["core/", "wasm/", "server-bridge/", "package\\.json"]),
    layer("server-bridge", ["core/sync/", "core/(bytes|errors|ids|ports)\\.ts", "wasm/"]),
    {
      name: "app-leaves-the-replica-to-the-worker",
      severity: "error",
      from: { path: "^web/", pathNot: TESTS },
      to: { path: "^core/(replica\\.ts|store/)", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "no-node-in-browsers",
      severity: "error",
      from: { path: "^(wasm|core|worker|sw|web)/", pathNot: TESTS },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-test-code-in-source",
      severity: "error",
      from: { pathNot: `${TESTS}|^(e2e|bench)/` },
      to: { path: TESTS },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: { path: "(.+)" },
      // A component that shows itself within itself imports itself.
      to: { circular: true, pathNot: "$1", viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
