import { sendInBackground } from "./background-sync.ts";
import { serveShell } from "./shell.ts";

serveShell();
sendInBackground();
