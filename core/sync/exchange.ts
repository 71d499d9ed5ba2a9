import { OkfError } from "../errors.ts";
import type { ByteStream } from "../ports.ts";
import type { Replica } from "../replica.ts";
import { breach, Disconnected, RemoteError } from "./failures.ts";
import { Feed } from "./feed.ts";
import type { Frame, Hello } from "./frames.ts";
import { NoPreamble } from "./framing.ts";
import { agree, helloOf } from "./hello.ts";
import type { Outcome } from "./options.ts";
import { Pulse } from "./pulse.ts";
import type { Side } from "./session.ts";
import { Tasks } from "./tasks.ts";
import { Transfer } from "./transfer.ts";
import { errorFrame, Wire } from "./wire.ts";

/** The end of an exchange in which nothing went wrong. */
class Goodbye extends Disconnected {
  constructor() {
    super("io", "The other side ended the sync.");
  }
}

/** One end of one connection, from the greetings to the goodbyes. Client and server run this same code. */
export class Exchange {
  readonly tasks = new Tasks();
  /** Once both sides have greeted. */
  transfer?: Transfer;
  readonly #replica: Replica;
  readonly #side: Side;
  readonly #wire: Wire;
  readonly #pulse: Pulse;

  constructor(replica: Replica, stream: ByteStream, side: Side) {
    this.#replica = replica;
    this.#side = side;
    this.#wire = new Wire(stream, this.tasks);
    this.#pulse = new Pulse(replica.ports.clock, this.tasks, side.helloTimeout);
  }

  /** Settles when the stream is closed and nothing more will be written to the replica. */
  async run(): Promise<Outcome> {
    const { tasks } = this;
    const { role, signal } = this.#side;
    const hello = helloOf(this.#replica, this.#side);
    const abort = () => tasks.end(signal?.reason instanceof OkfError ? signal.reason : new Goodbye());
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();

    this.#wire.open({ type: "hello", ...hello }, ...(role === "client" ? [this.#have()] : []));
    void this.#wire.listen(hello.limits, (frame, cost) => this.#handle(hello, frame, cost));
    await tasks.until(() => tasks.ending !== undefined);

    signal?.removeEventListener("abort", abort);
    this.#pulse.stop();
    this.#wire.close(lastWord(tasks.ending));
    await tasks.finished();
    this.transfer?.close();
    if (tasks.ending instanceof Goodbye && this.transfer) return this.transfer.outcome;
    throw tasks.ending ?? new Goodbye();
  }

  /** Ends the exchange cleanly. */
  leave(): void {
    this.tasks.end(new Goodbye());
  }

  /** Ends the exchange unless the peer proves within seconds that it is still there. */
  probe(): void {
    if (!this.transfer?.settled || this.tasks.ending) return;
    this.#wire.post({ type: "ping" });
    this.#pulse.probe();
  }

  #have(): Frame {
    return { type: "have", marks: this.#replica.log.heads };
  }

  #handle(hello: Hello, frame: Frame, cost: number): void | Promise<void> {
    this.#pulse.heard();
    if (frame.type === "error") {
      if (frame.fatal || !this.transfer) throw new RemoteError(frame.code, frame.message);
      return;
    }
    if (!this.transfer) {
      if (frame.type !== "hello") throw breach(`${frame.type} came before a greeting`);
      return this.#begin(hello, frame);
    }
    switch (frame.type) {
      case "hello":
        throw breach("a second greeting came");
      case "bye":
        return this.leave();
      case "ping":
        return this.#wire.post({ type: "pong" });
      case "pong":
        return;
      case "credit":
        return this.#wire.grant(frame);
      default:
        return this.transfer.handle(frame, cost);
    }
  }

  async #begin(ours: Hello, theirs: Hello): Promise<void> {
    const [replica, side, wire, { tasks }] = [this.#replica, this.#side, this.#wire, this];
    const terms = agree(ours, theirs);
    const feed = Feed.of(replica);
    wire.maxFrame = terms.limits.frame;
    const beat = () => {
      wire.post({ type: "ping" });
      if (this.transfer?.blobsOut.missed.size) feed.seekBlobs();
    };
    this.#pulse.start(beat, side.role === "server" && !terms.has("live"));
    await side.greet?.(terms.peer);
    if (tasks.ending) return;
    if (side.role === "server") wire.post(this.#have());
    this.transfer = new Transfer({ ...terms, replica, side, tasks, wire, feed });
  }
}

function lastWord(ending: Error | undefined): Frame | undefined {
  if (ending instanceof Goodbye) return { type: "bye" };
  const isGone = ending instanceof Disconnected && ending.code === "io";
  return isGone || ending instanceof RemoteError || ending instanceof NoPreamble
    ? undefined
    : errorFrame(ending);
}
