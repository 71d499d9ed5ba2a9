import { describe, it } from "vitest";
import { blobContract, storeContract } from "../../core/testing/store-contract.ts";
import { temporaryDir } from "../testing/sandbox.ts";
import { FileBlobs } from "./blobs.ts";
import { LmdbStore } from "./lmdb.ts";

describe.each([true, false])("LmdbStore, durable: %s", (durable) => {
  it.each(Object.entries(storeContract))("%s", (_, check) => {
    const dir = temporaryDir();
    return check(() => new LmdbStore(dir, { durable }));
  });
});

describe("FileBlobs", () => {
  it.each(Object.entries(blobContract))("%s", (_, check) => {
    const dir = temporaryDir();
    return check(() => new FileBlobs(dir));
  });
});
