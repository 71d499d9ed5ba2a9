import { build, install } from "./setup.js";

install();
install("bench");
build();
await import("../bench/main.js");
