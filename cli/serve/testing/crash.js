/** Preloaded into the command line: kills the process at the step of persisting that `CRASH_AT` counts to. */
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";

let left = Number(process.env.CRASH_AT);
const step = () => --left === 0 && process.kill(process.pid, "SIGKILL");

/** Makes a step of the moment before each call, and of the moment after. */
function around(object, name) {
  const plain = object[name];
  object[name] = function (...args) {
    step();
    const result = plain.apply(this, args);
    if (result instanceof Promise) return result.finally(step);
    step();
    return result;
  };
}

const lmdb = createRequire(import.meta.url)("lmdb");
const { open } = lmdb;
lmdb.open = (...args) => {
  const db = open(...args);
  around(db, "transactionSync");
  return db;
};
const file = await fs.promises.open(import.meta.filename);
around(Object.getPrototypeOf(file), "datasync");
await file.close();
around(fs.promises, "rename");
syncBuiltinESMExports();
