import { describe, it } from "vitest";
import { blobContract, storeContract } from "../testing/store-contract.ts";
import { MemoryBlobs, MemoryStore } from "./memory.ts";

describe("MemoryStore", () => {
  it.each(Object.entries(storeContract))("%s", (_, check) => {
    const store = new MemoryStore();
    return check(() => store);
  });
});

describe("MemoryBlobs", () => {
  it.each(Object.entries(blobContract))("%s", (_, check) => {
    const blobs = new MemoryBlobs();
    return check(() => blobs);
  });
});
