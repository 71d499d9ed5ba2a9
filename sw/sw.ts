import { sendInBackground } from "./background-sync.ts";
import { serveFiles } from "./files.ts";
import { serveShell } from "./shell.ts";

serveFiles();
serveShell();
sendInBackground();
