/**
 * What comes before the wire protocol on a socket to a hub: three lines of JSON. The hub sends a nonce, the device
 * its signed answer, and the hub its verdict. The device does not wait for the verdict, so a login costs no round
 * trip.
 */
import * as z from "zod/mini";
import { type Bytes, concat, fromHex, fromUtf8, toHex, toUtf8 } from "../bytes.ts";
import { OkfError } from "../errors.ts";
import type { VaultId, WriterId } from "../ids.ts";
import { verify, writerOf } from "../log/keys.ts";
import type { ByteStream, Random, Signer } from "../ports.ts";

const MAX_LOGIN_BYTES = 2048;

/** What a device says for itself, beyond its key. A member needs none of it. */
export interface Credentials {
  /** The secret of an invite link. */
  readonly invite?: string;
  /** The secret of a hosting link. */
  readonly ticket?: string;
  /** What a newcomer is called, and its device. */
  readonly name?: string;
  readonly device?: string;
}

/** A device that has proved its key. */
export interface Caller extends Credentials {
  readonly writer: WriterId;
}

/** What a hub tells the process that serves a vault about each caller. */
export interface Visit extends Omit<Caller, "ticket"> {
  readonly vault: VaultId;
  /** The hub's operator lets this key put the vault there. */
  readonly sponsored: boolean;
  /** Its invite is one that the hub printed when it started, for a device of its operator. */
  readonly operator?: boolean;
}

const hex = (bytes: number) => z.string().check(z.regex(new RegExp(`^[0-9a-f]{${bytes * 2}}$`)));
const word = z.optional(z.string());
const challengeLine = z.object({ okfhub: z.literal(1), nonce: hex(16) });
const answerLine = z.object({
  ...{ key: hex(32), signature: hex(64), origin: z.string() },
  ...{ invite: word, ticket: word, name: word, device: word },
});
const REFUSALS = [
  "bad-invite",
  "corrupt",
  "forbidden",
  "io",
  "limit",
  "not-found",
  "protocol",
  "timeout",
] as const;
const verdictLine = z.object({
  refused: z.optional(z.object({ code: z.catch(z.enum(REFUSALS), "io"), message: z.string() })),
});

/** Where a hub takes sockets for a vault. */
export const socketUrl = (hub: string, vault: VaultId): string =>
  `${hub.replace(/^http/, "ws")}/sync/${vault}`;

/** The origin is signed too, so that one hub cannot pass a login on to another. */
const messageFor = (vault: VaultId, origin: string, nonce: string) =>
  toUtf8(`okfhub login\n${vault}\n${nonce}\n${origin}`);

type Login = Credentials & { signer: Signer; hub: string; vault: VaultId };

/**
 * The device's side. `hub` is the origin that it dialled. If the hub refuses, reading the returned stream fails
 * with the hub's reason. If the login fails before that, the socket is closed.
 */
export const logIn = (socket: ByteStream, login: Login): Promise<ByteStream> =>
  answerChallenge(socket, login).catch((error: unknown) => {
    socket.close();
    throw error;
  });

async function answerChallenge(
  socket: ByteStream,
  { signer, hub, vault, ...credentials }: Login,
): Promise<ByteStream> {
  const lines = new Lines(socket);
  const { nonce } = await lines.read(challengeLine);
  const signature = toHex(await signer.sign(messageFor(vault, hub, nonce)));
  const { invite, ticket } = credentials;
  const [name, device] = [credentials.name?.slice(0, 100), credentials.device?.slice(0, 100)];
  await sendLine(socket, {
    key: toHex(signer.publicKey),
    signature,
    origin: hub,
    invite,
    ticket,
    name,
    device,
  });
  return lines.rest(() => readVerdict(lines));
}

async function readVerdict(lines: Lines): Promise<void> {
  const { refused } = await lines.read(verdictLine);
  if (refused) throw new OkfError(refused.code, refused.message.replace(/\p{Cc}/gu, " "));
}

/** Waits for the verdict at the front of a stream, and fails with its reason unless it is a welcome. */
export async function admitted(stream: ByteStream): Promise<ByteStream> {
  const lines = new Lines(stream);
  await readVerdict(lines);
  return lines.rest();
}

/** The hub's side. Whoever decides about the caller then sends the verdict. */
export async function challenge(
  socket: ByteStream,
  { vault, origins, random }: { vault: VaultId; origins: readonly string[]; random: Random },
): Promise<{ caller: Caller; stream: ByteStream }> {
  const lines = new Lines(socket);
  const nonce = toHex(random(16));
  await sendLine(socket, { okfhub: 1, nonce });
  const { key, signature, origin, ...credentials } = await lines.read(answerLine);
  if (!origins.includes(origin)) {
    throw new OkfError(
      "forbidden",
      "The hub does not go by this address. Its operator sets one with --public-url.",
    );
  }
  if (!(await verify(fromHex(key), messageFor(vault, origin, nonce), fromHex(signature)))) {
    throw new OkfError("forbidden", "This login is not signed for this connection. Connect again.");
  }
  return { caller: { ...credentials, writer: writerOf(fromHex(key)) }, stream: lines.rest() };
}

export const welcome = (stream: ByteStream): Promise<void> => sendLine(stream, {});

/** Closes the stream too. A caller that has gone needs no reason. */
export async function refuse(stream: ByteStream, { code, message }: OkfError): Promise<void> {
  await sendLine(stream, { refused: { code, message: message.slice(0, 400) } }).catch(() => undefined);
  stream.close();
}

const sendLine = (stream: ByteStream, value: object) => stream.send(toUtf8(`${JSON.stringify(value)}\n`));

/** Reads lines off the front of a stream, and leaves the rest as it came. */
class Lines {
  readonly #stream: ByteStream;
  readonly #chunks: AsyncIterator<Bytes, unknown>;
  #unread: Bytes = new Uint8Array();

  constructor(stream: ByteStream) {
    this.#stream = stream;
    this.#chunks = stream.incoming[Symbol.asyncIterator]();
  }

  async read<Line>(schema: z.ZodMiniType<Line>): Promise<Line> {
    while (!this.#unread.includes(0x0a) && this.#unread.length <= MAX_LOGIN_BYTES) {
      const next = await this.#chunks.next();
      if (next.done) throw new OkfError("io", "The connection closed during the login. Try again.");
      this.#unread = concat([this.#unread, next.value]);
    }
    const line = this.#unread.subarray(0, this.#unread.subarray(0, MAX_LOGIN_BYTES).indexOf(0x0a) + 1);
    this.#unread = this.#unread.subarray(line.length);
    try {
      return schema.parse(JSON.parse(fromUtf8(line)));
    } catch (cause) {
      throw new OkfError("protocol", "That is not an okfhub login. Check the address, and both versions.", {
        cause,
      });
    }
  }

  rest(first?: () => Promise<void>): ByteStream {
    const stream = this.#stream;
    return {
      incoming: this.#remaining(first),
      send: (bytes) => stream.send(bytes),
      close: () => stream.close(),
    };
  }

  async *#remaining(first?: () => Promise<void>): AsyncGenerator<Bytes> {
    await first?.();
    if (this.#unread.length > 0) yield this.#unread;
    this.#unread = new Uint8Array();
    yield* { [Symbol.asyncIterator]: () => this.#chunks };
  }
}
