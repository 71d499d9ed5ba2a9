import { ERROR_CODES, messageOf, OkfError } from "../errors.ts";

/** The other side ended the exchange, and said why. */
export class RemoteError extends OkfError {
  readonly remote = true;

  constructor(code: string, message: string) {
    // A stranger's words end up in terminals and logs.
    const plain = message.slice(0, 2000).replace(/\p{Cc}/gu, " ");
    super(ERROR_CODES.find((known) => known === code) ?? "error", plain);
  }
}

/** The transport ended or fell silent. Neither side did anything wrong. */
export class Disconnected extends OkfError {
  /** What a transport's failure means. One that has a cause of its own to tell, such as a refused login, stands. */
  static from(error: unknown): OkfError {
    if (!(error instanceof OkfError)) {
      return new Disconnected("io", `The connection failed: ${messageOf(error)}`, { cause: error });
    }
    const isLoss = !(error instanceof RemoteError) && (error.code === "io" || error.code === "timeout");
    return isLoss ? new Disconnected(error.code, error.message, { cause: error }) : error;
  }
}

/** The other side broke the protocol. */
export const breach = (what: string): OkfError =>
  new OkfError("protocol", `The sync protocol was broken: ${what}. Check that both sides run okfhub.`);

export const overLimit = (what: string, size: number, limit: number): OkfError =>
  new OkfError("limit", `${what} is over the limit: ${size}, where ${limit} is the most.`);
