import { expect, test } from "vitest";
import { collect } from "../log/blobs.ts";
import { deliver, newMember, read, write } from "../testing/replicas.ts";
import { checksumOf, KIB, MIB } from "./frames.ts";
import { refusedFiles } from "./reasons.ts";
import { chunk, scripted } from "./testing/script.ts";
import { attempt, sync, Tap } from "./testing/tap.ts";
import { attach, blobAt, digest, noise, pair, recordsOf } from "./testing/vaults.ts";
import { readWarnings } from "./warnings.ts";

async function withAttachment(size = MIB) {
  const replicas = await pair();
  return { ...replicas, ...(await attach(replicas.client, "a.bin", size)) };
}

async function leavePart(replica, id, bytes) {
  const writer = await replica.ports.blobs.write(id);
  await writer.write(bytes);
  await writer.pause();
}

const partOf = async (replica, id) => (await collect(replica.ports.blobs.readPart(id))).length;

/** A script that has pushed an attachment's record, and been asked for its bytes. */
async function asked(policy?) {
  const setting = await withAttachment(100);
  const script = scripted(setting.server, policy);
  script.open(setting.client);
  script.push(await recordsOf(setting.client, setting.server));
  await script.next("need-blobs");
  return { ...setting, script };
}

test.for(["up", "down"] as const)(
  "P5 a blob cut on its way %s goes on with only the bytes that are left",
  async (way) => {
    const { server, client, id, bytes } = await withAttachment();
    const [near, far] = way === "up" ? [client, server] : [server, client];
    let chunks = 0;
    await attempt(near, far, {
      tap: new Tap((frame) => (frame.type === "chunk" && ++chunks > 3 ? "cut" : undefined)),
    });
    expect([await blobAt(server, id), await partOf(server, id)]).toEqual([undefined, 768 * KIB]);
    const { tap } = await sync(near, far);
    expect(tap.chunkBytes(way)).toBe(256 * KIB);
    expect([await blobAt(server, id), await partOf(server, id)]).toEqual([digest(bytes), 0]);
  },
);

test.for([
  ["tampered with", noise(KIB, "other"), [KIB, 0]],
  ["longer than the blob", noise(2 * MIB), [0]],
] as const)(
  "P5 P21 a part that is %s is fetched again from 0, with no warning",
  async ([, part, offsets]) => {
    const { server, client, id, bytes } = await withAttachment();
    await leavePart(server, id, part);
    const { tap } = await sync(client, server);
    expect(tap.of("up", "blob-begin").map(({ offset }) => offset)).toEqual(offsets);
    expect(await blobAt(server, id)).toBe(digest(bytes));
    expect(await readWarnings(server)).toEqual([]);
  },
);

test("P21 a blob that is wrong from 0 too gives exactly one warning, which names its sender", async () => {
  const { server, client, id } = await withAttachment();
  await leavePart(server, id, noise(KIB, "other"));
  const damaged = await client.ports.blobs.write();
  await damaged.write(noise(MIB, "damaged"));
  await damaged.keep(id);
  const { tap, refusedBlobs } = await sync(client, server);
  expect(tap.of("up", "blob-begin")).toHaveLength(2);
  expect(await readWarnings(server)).toMatchObject([
    { kind: "corrupt-blob", subject: id, peer: client.writer },
  ]);
  expect(await refusedFiles(client, refusedBlobs)).toMatchObject([{ path: "a.bin", reason: "corrupt" }]);
});

test("P6 one flipped byte in a chunk is fatal, and leaves neither blob nor part", async () => {
  const { server, client, id } = await withAttachment();
  let chunks = 0;
  const tap = new Tap((frame) =>
    frame.type === "chunk" && ++chunks === 2
      ? { ...frame, bytes: frame.bytes.with(7, frame.bytes[7] ^ 1) }
      : undefined,
  );
  const { error, serverError } = await attempt(client, server, { tap });
  expect(error).toMatchObject({ code: "corrupt", remote: true });
  expect(serverError.code).toBe("corrupt");
  expect([await blobAt(server, id), await partOf(server, id)]).toEqual([undefined, 0]);
});

test("P6 a payload whose chunks hold but whose hash does not is dropped with a warning, and its record with it", async () => {
  const { server, client } = await pair();
  await write(client, "long.md", "x".repeat(300 * KIB));
  const script = scripted(server);
  script.open(client);
  const [record] = await recordsOf(client, server);
  script.push([record]);
  const [{ id }] = (await script.next("need-blobs")).blobs;
  await script.blob(id, noise(100));
  expect(await script.next("committed")).toMatchObject({
    marks: new Map(),
    rejected: [{ id: record.id, reason: "incomplete" }],
  });
  expect(await readWarnings(server)).toContainEqual(
    expect.objectContaining({ kind: "corrupt-blob", subject: id }),
  );
  expect([await blobAt(server, id), await server.log.get(record.id)]).toEqual([undefined, undefined]);
  await script.close();
  await sync(client, server);
  expect(await read(server, "long.md")).toHaveLength(300 * KIB);
});

test.for([
  [
    "an id that was not asked for",
    async () => [{ type: "blob-begin", id: "f".repeat(64), size: 100, offset: 0 }],
  ],
  ["an offset past the size", async (id) => [{ type: "blob-begin", id, size: 100, offset: 101 }]],
  ["an offset that was not asked for", async (id) => [{ type: "blob-begin", id, size: 100, offset: 1 }]],
  [
    "chunks past the size",
    async (id, bytes) => [
      { type: "blob-begin", id, size: 100, offset: 0 },
      await chunk(bytes),
      await chunk(bytes),
    ],
  ],
  [
    "an early end",
    async (id, bytes) => [
      { type: "blob-begin", id, size: 101, offset: 0 },
      await chunk(bytes),
      { type: "blob-end", id },
    ],
  ],
  [
    "a chunk before its beginning",
    async (_, bytes) => [{ type: "chunk", bytes, checksum: await checksumOf(bytes) }],
  ],
] as const)("P18 %s is a fatal protocol error, and leaves no blob", async ([, frames]) => {
  const { server, script, id, bytes } = await asked();
  script.send(...(await frames(id, bytes)));
  expect(await script.refusal()).toBe("protocol");
  await script.ended;
  expect([await blobAt(server, id), await partOf(server, id)]).toEqual([undefined, 0]);
});

test("a blob sent in spite of the size limit is refused, and the exchange goes on", async () => {
  const { server, script, id, bytes } = await asked({ maxBlobSize: 99 });
  await script.blob(id, bytes);
  expect(await script.next("error")).toMatchObject({ code: "limit", fatal: false });
  expect(await script.next("blob-committed")).toMatchObject({ id, kept: false });
  script.send({ type: "bye" });
  expect([await script.ended, await blobAt(server, id)]).toEqual([undefined, undefined]);
});

test("S3 a file that is too large is named, and all else syncs, a longer page too", async () => {
  const { server, client, id } = await withAttachment();
  const small = await attach(client, "small.bin", KIB);
  await write(client, "long.md", "x".repeat(MIB));
  const { tap, refusedBlobs } = await sync(client, server, { policy: { maxBlobSize: 512 * KIB } });
  expect((await refusedFiles(client, refusedBlobs)).map(({ message }) => message)).toEqual([
    "a.bin is not synced: it is 1 MiB, and the other side takes 0.5 MiB at most. Replace it or delete it.",
  ]);
  expect(tap.of("up", "blob-begin").map((frame) => frame.id)).not.toContain(id);
  expect(await blobAt(server, small.id)).toBe(digest(small.bytes));
  expect(await read(server, "long.md")).toHaveLength(MIB);
});

test("a blob that neither side holds delays nothing, and comes from whoever has it", async () => {
  const { server, client, id, bytes } = await withAttachment();
  const other = await newMember(server);
  await other.receive(await recordsOf(client));
  expect((await sync(other, server)).lackingBlobs).toEqual([id]);
  expect(await server.pages.at("a.bin")).toBeDefined();
  await sync(client, server);
  await sync(other, server);
  expect(await blobAt(other, id)).toBe(digest(bytes));
});

test("two clients may send one blob at once", async () => {
  const { server, client, id, bytes } = await withAttachment();
  const other = await newMember(server);
  await deliver(client, other);
  await leavePart(server, id, bytes.subarray(0, KIB));
  await Promise.all([sync(client, server), sync(other, server)]);
  expect(await blobAt(server, id)).toBe(digest(bytes));
  expect(await readWarnings(server)).toEqual([]);
});
