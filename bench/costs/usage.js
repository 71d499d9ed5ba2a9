// Preloaded into a process that is measured. Notes what it has used when it is asked, and when it ends.
import { appendFileSync } from "node:fs";

const note = () => appendFileSync(process.env.BENCH_USAGE, `${JSON.stringify(process.resourceUsage())}\n`);
process.on("SIGUSR2", note).on("exit", note);
