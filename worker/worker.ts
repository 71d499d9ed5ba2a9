import { expose } from "comlink";
import type { VaultId } from "../core/ids.ts";
import { deferred, lazily } from "./calls.ts";
import { sessionOf } from "./session.ts";
import { vaultApi } from "./vault.ts";

expose({
  device: lazily(() => import("./device.ts")),
  vaults: new Proxy({}, { get: (_, id: VaultId) => deferred(() => sessionOf(id).then(vaultApi)) }),
});
