// Runs a TypeScript program: node scripts/run.js <file.ts> [arguments]
import { importTypeScript } from "./typescript.js";

await importTypeScript(...process.argv.splice(2, 1));
