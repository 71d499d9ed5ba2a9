/** Preloaded into the command line: once it reads from its client, prints every path that it gives to `fs`. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const code = new URL("../../..", import.meta.url).pathname;

for (const api of [fs, fs.promises]) {
  for (const [name, plain] of Object.entries(api)) {
    if (typeof plain !== "function" || !/^[a-z]/.test(name)) continue;
    const traced = (...args) => {
      const paths = args
        .slice(0, /rename|copy|link/i.test(name) ? 2 : 1)
        .filter((arg) => typeof arg === "string");
      for (const path of process.stdin.bytesRead > 0 ? paths : []) {
        if (!path.startsWith(code)) process.stderr.write(`touched ${path}\n`);
      }
      return plain(...args);
    };
    api[name] = Object.assign(traced, plain);
  }
}
syncBuiltinESMExports();
