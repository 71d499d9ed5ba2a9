import { expect, test } from "vitest";
import { fromUtf8, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import { collect } from "../log/blobs.ts";
import { signerFromSeed, writerOf } from "../log/keys.ts";
import { systemRandom } from "../ports.ts";
import { challenge, logIn, refuse, welcome } from "./login.ts";
import { pipe } from "./pipe.ts";

const signer = await signerFromSeed(new Uint8Array(32));
const [hub, vault] = ["https://hub.example", "a".repeat(64)];
const door = { vault, origins: [hub], random: systemRandom };

test("a device proves its key, and speaks before it has the verdict", async () => {
  const [near, far] = pipe();
  const [device, { caller, stream }] = await Promise.all([
    logIn(near, { signer, hub, vault, invite: "secret" }),
    challenge(far, door),
  ]);
  expect(caller).toEqual({ writer: writerOf(signer.publicKey), invite: "secret" });
  const heard = collect(stream.incoming);
  await device.send(toUtf8("early"));
  const answered = collect(device.incoming);
  await welcome(stream);
  await stream.send(toUtf8("answer"));
  stream.close();
  expect([fromUtf8(await heard), fromUtf8(await answered)]).toEqual(["early", "answer"]);
});

test("a refusal reaches the device with its reason", async () => {
  const [near, far] = pipe();
  const [device] = await Promise.all([logIn(near, { signer, hub, vault }), challenge(far, door)]);
  void refuse(far, new OkfError("bad-invite", "Used.\u001b"));
  await expect(collect(device.incoming)).rejects.toMatchObject({ code: "bad-invite", message: "Used. " });
});

test.each([
  ["replayed", {}, (line) => line, 1],
  ["made for another vault", { vault: "b".repeat(64) }, (line) => line, 0],
  ["made for another hub", { hub: "https://other.example" }, (line) => line, 0],
  ["passed on by another hub", { hub: "https://other.example" }, (line) => line.replace("other.", "hub."), 0],
])("a login that is %s is refused", async (_, changes, alter, nonce) => {
  const answerTo = async (login, byte) => {
    const [near, far] = pipe();
    void far.send(toUtf8(`{"okfhub":1,"nonce":"${`0${byte}`.repeat(16)}"}\n`));
    void logIn(near, login).then((stream) => stream.close());
    return fromUtf8(await collect(far.incoming));
  };
  const present = (line) => {
    const incoming = (async function* () {
      yield toUtf8(line);
    })();
    return challenge(
      { incoming, send: async () => {}, close() {} },
      { ...door, random: (length) => new Uint8Array(length) },
    );
  };
  await present(await answerTo({ signer, hub, vault }, 0));
  await expect(
    present(alter(await answerTo({ signer, hub, vault, ...changes }, nonce))),
  ).rejects.toMatchObject({ code: "forbidden" });
});

test.each(["<html>\n", "{}\n", "x".repeat(3000)])("what is no login gets a clear error", async (text) => {
  const [near, far] = pipe();
  void far.send(toUtf8(text));
  await expect(logIn(near, { signer, hub, vault })).rejects.toMatchObject({ code: "protocol" });
});
