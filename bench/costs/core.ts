/** What the rows that run in this process use of okfhub. */
export { connectClient, revIn } from "../../cli/mcp/testing/client.ts";
export { LmdbStore } from "../../cli/store/lmdb.ts";
export { parseFile } from "../../core/okf/file.ts";
export { Replica } from "../../core/replica.ts";
export { syncOnce } from "../../core/sync/once.ts";
export { pipe } from "../../core/sync/pipe.ts";
export { serve } from "../../core/sync/serve.ts";
export { deliver, exchange, newMember, newVault, recordsFor } from "../../core/testing/replicas.ts";
export { merge } from "../../core/text/merge.ts";
export { hashStream } from "../../wasm/hash.ts";
