import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { userInfo } from "node:os";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createReplica } from "../replica/create.ts";
import { temporaryDir, writeFiles } from "../testing/sandbox.ts";
import { confine } from "./confine.ts";
import { parseOriginalCommand, requestOf } from "./request.ts";

function codeOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error.code;
  }
}

function stubEnv(env: Record<string, string>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** The grammar, read a character at a time. */
function byGrammar(command: string) {
  const isPlain = (text: string, lowest: string) =>
    [...text].every((each) => each >= lowest && each <= "~" && each !== "'");
  const [word, serve, stdio, ...rest] = command.split(" ");
  const readOnly = rest[0] === "--read-only";
  const quoted = rest.slice(Number(readOnly)).join(" ");
  if (!word || !isPlain(word, "!") || serve !== "serve" || stdio !== "--stdio") return undefined;
  if (quoted.length < 3 || quoted[0] !== "'" || quoted.at(-1) !== "'") return undefined;
  const pieces = quoted.slice(1, -1).split("'\\''");
  const path = pieces.join("'");
  const isRooted = path.startsWith("/") || path.startsWith("~/");
  return isRooted && pieces.every((piece) => isPlain(piece, " ")) ? { path, readOnly } : undefined;
}

test("P17 P15 a command is accepted exactly when it fits the grammar, and is otherwise forbidden", () => {
  const bit = fc.constantFrom(
    ..."' \\\"/~;$`\n\té\0a".split(""),
    "'\\''",
    "--read-only ",
    "--root ",
    "$(id)",
    "~root/",
    "",
  );
  const sound = fc.constantFrom(
    "okfhub serve --stdio '/srv/it'\\''s'",
    "~/bin/x serve --stdio --read-only '~/a b'",
  );
  const counts = { accepted: 0, refused: 0 };
  fc.assert(
    fc.property(sound, fc.array(fc.tuple(fc.nat(42), fc.nat(1), bit), { maxLength: 3 }), (start, edits) => {
      const command = edits.reduce(
        (text, [at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed),
        start,
      );
      const expected = byGrammar(command);
      counts[expected ? "accepted" : "refused"]++;
      if (expected) expect(parseOriginalCommand(command)).toEqual(expected);
      else expect(codeOf(() => parseOriginalCommand(command))).toBe("forbidden");
    }),
    { numRuns: 3000 },
  );
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(500);
});

test("P17 the root is the option's, the environment's or the config's, and a forced command ignores the environment", () => {
  const dir = temporaryDir();
  writeFiles(dir, { "config.json": JSON.stringify({ serve: { root: "/configured" } }) });
  stubEnv({
    OKFHUB_CONFIG_DIR: dir,
    OKFHUB_SERVE_ROOT: "",
    HOME: dir,
    SSH_ORIGINAL_COMMAND: "x serve --stdio '~/notes'",
  });
  expect(requestOf("~/x", {}, "/")).toEqual({ path: `${dir}/x`, root: "/configured", readOnly: false });
  stubEnv({ OKFHUB_SERVE_ROOT: "/from-env" });
  expect([requestOf("x", {}, "/").root, requestOf("x", { root: "/given" }, "/").root]).toEqual([
    "/from-env",
    "/given",
  ]);
  const forced = requestOf("/ignored", { fromSshOriginalCommand: true, readOnly: true }, "/");
  expect(forced).toMatchObject({ path: `${userInfo().homedir}/notes`, readOnly: true });
  expect(["/from-env", "/configured"]).not.toContain(forced.root);
});

test("P12 paths and links that leave the root or the replica are forbidden", () => {
  const dir = temporaryDir();
  const root = `${dir}/root`;
  for (const path of ["outside", "root-sibling", "root/good", "root/store-link", "root/dangling"])
    createReplica(`${dir}/${path}`, { bare: true });
  symlinkSync(`${dir}/outside`, `${root}/dir-link`);
  symlinkSync("good", `${root}/inside-link`);
  mkdirSync(`${root}/state-link`);
  symlinkSync(`${dir}/outside/.okfhub`, `${root}/state-link/.okfhub`);
  renameSync(`${root}/store-link/.okfhub/keys.json`, `${dir}/keys.json`);
  symlinkSync(`${dir}/keys.json`, `${root}/store-link/.okfhub/keys.json`);
  mkdirSync(`${root}/dangling/.okfhub/store`);
  symlinkSync(`${dir}/not-yet`, `${root}/dangling/.okfhub/store/data.mdb`);
  const served = (path: string) => codeOf(() => confine(requestOf(`${dir}/${path}`, {}, "/").path, root));
  const escapes = [
    "outside",
    "missing",
    "root-sibling",
    "root/../root/good",
    "root/dir-link",
    "root/state-link",
    "root/store-link",
    "root/dangling",
  ];
  expect(escapes.map(served)).toEqual(escapes.map(() => "forbidden"));
  expect(["root/good", "root/inside-link", "root/missing"].map(served)).toEqual([
    undefined,
    undefined,
    "not-a-repository",
  ]);
});
