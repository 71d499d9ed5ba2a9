import type { OnProgress } from "../../core/bundle/files.ts";
import type { Replica } from "../../core/replica.ts";
import type { Home } from "../replica/home.ts";
import type { Manifest } from "./manifest.ts";

/** What ingesting and materializing work with, while they hold the folder's lock. */
export interface Pass {
  readonly replica: Replica;
  readonly home: Home;
  readonly manifest: Manifest;
  readonly onProgress?: OnProgress;
}
