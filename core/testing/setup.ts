import fc from "fast-check";
import { loadHashing } from "../../wasm/hash.ts";

fc.configureGlobal({ seed: Number(process.env.OKFHUB_SEED ?? 1) });
await loadHashing();
