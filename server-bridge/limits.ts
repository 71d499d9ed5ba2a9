export const LIMITS = {
  /** Sockets of devices, on all vaults together. */
  connections: 4096,
  /** Sockets of one key: its tabs, processes, and connections that have died unnoticed. */
  connectionsPerDevice: 32,
  /** Sockets that have yet to prove a key. Past this the oldest is dropped, so strangers cannot hold the door. */
  strangers: 512,
  /** What such a socket may send. */
  strangerBytes: 256 * 1024,
  /** From a socket's opening to its verdict, and for the headers of any request. */
  loginMs: 15_000,
  messageBytes: 2 * 1024 * 1024,
  /** How long a vault's process outlives its last socket. */
  idleMs: 60_000,
  /** How long a vault whose process failed is not tried again. */
  restartMs: 250,
  /** How long a closing socket, or a process that was asked to stop, may take. */
  graceMs: 5000,
};

export type Limits = Readonly<typeof LIMITS>;
