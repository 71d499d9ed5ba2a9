import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hubDir } from "./data.ts";

const PAGES = import.meta.glob<string>("./welcome/**/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The default hub's folder. It is written once, and is the user's from then on. */
export function welcomeFolder(): string {
  const dir = hubDir("Welcome");
  if (existsSync(dir)) return dir;
  const draft = `${dir}.partial`;
  for (const [source, text] of Object.entries(PAGES)) {
    const path = join(draft, source.slice("./welcome/".length));
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text);
  }
  renameSync(draft, dir);
  return dir;
}
