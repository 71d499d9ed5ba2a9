import { spawnSync } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { fromUtf8, toUtf8 } from "../../core/bytes.ts";
import { collect } from "../../core/log/blobs.ts";
import { temporaryDir, writeFiles } from "../testing/sandbox.ts";
import { FileBlobs } from "./blobs.ts";

const [A, B, C, D] = [..."abcd"].map((digit) => digit.repeat(64));

test.for(["", "Read "])(
  "a part that another process leaves after ours was read as %j is not written on",
  async (own) => {
    const dir = temporaryDir();
    const blobs = new FileBlobs(dir);
    if (own) writeFiles(dir, { [`incoming/${A}`]: own });
    expect(fromUtf8(await collect(blobs.readPart(A)))).toBe(own);
    writeFiles(dir, { [`incoming/${A}`]: "Other" });
    const writer = await blobs.write(A);
    await writer.write(toUtf8("rest"));
    await writer.keep(A);
    expect(fromUtf8(await collect(blobs.read(A)))).toBe(`${own}rest`);
  },
);

test("a dead process's file becomes a part, a living one's is left, and old or needless parts are swept", async () => {
  const dir = temporaryDir();
  const { pid: dead } = spawnSync("true");
  const living = `${D}.${process.ppid}.x`;
  const names = [`${A}.${dead}.x`, `whole.${dead}.x`, B, C, living];
  writeFiles(dir, { [C]: "Here", ...Object.fromEntries(names.map((name) => [`incoming/${name}`, "Part"])) });
  const lastWeek = new Date(Date.now() - 8 * 24 * 3600_000);
  utimesSync(`${dir}/incoming/${B}`, lastWeek, lastWeek);
  expect(await collect(new FileBlobs(dir).readPart(D))).toHaveLength(0);
  expect(readdirSync(`${dir}/incoming`).sort()).toEqual([A, living]);
});
