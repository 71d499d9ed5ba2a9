#!/usr/bin/env node
import { run } from "./program.ts";

// Whoever reads our output has had enough, as in `okfhub ls | head`.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });
}

void run(process.argv.slice(2));
