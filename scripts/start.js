import { build, install } from "./setup.js";

install();
build();
// npm runs scripts in the project's folder, but a relative path means one from where the user stands.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "up");
await import("../dist/cli/okfhub.js");
