import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import ignore from "ignore";
import { importFiles } from "../../core/bundle/import.ts";
import { type SourceFile, sourceOf } from "../../core/bundle/source.ts";
import { addEntry, setField } from "../../core/okf/fields.ts";
import { emitFile, parseFile } from "../../core/okf/file.ts";
import { isMarkdown } from "../../core/okf/paths.ts";
import { Stage } from "../stage.ts";

function readVlurpfile(text: string) {
  return [...text.matchAll(/^vlurp +(\S+)(.*)$/gm)].map(([, repository, options]) => ({
    repository,
    filters: [...options.matchAll(/--filter "([^"]*)"/g)].map(([, pattern]) => pattern),
  }));
}

/** Stands in for the download: the repositories are folders beside this file. */
function fetchFiles(root: string, filters: string[]): string[] {
  const wanted = ignore().add(filters);
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => wanted.ignores(path))
    .sort();
}

/** Gives a Markdown file a type and its source, and leaves its other lines alone. */
function asConcept(text: string, repository: string, path: string): string {
  const typed = setField(parseFile(text).content, "type", path.endsWith("SKILL.md") ? "Skill" : "Reference");
  return emitFile(addEntry(typed, "sources", { resource: `https://git.example.org/${repository}/${path}` }));
}

/** A vlurpfile, then a staging area, then a bundle whose concepts have ids. */
export async function vlurpLibrary(dir: string) {
  const stage = new Stage();
  const library = await stage.found("Library", "librarian");

  stage.heading("Staging");
  const staged: SourceFile[] = [];
  for (const { repository, filters } of readVlurpfile(readFileSync(join(dir, ".vlurpfile"), "utf8"))) {
    const root = join(dir, "repositories", repository);
    for (const path of fetchFiles(root, filters)) {
      const bytes = readFileSync(join(root, path));
      const content = isMarkdown(path) ? asConcept(bytes.toString(), repository, path) : bytes;
      staged.push(sourceOf(`${repository}/${path}`, new Blob([content])));
      stage.say(`${repository}/${path}`);
    }
  }

  for (const heading of ["Importing", "Importing the same files again"]) {
    stage.heading(heading);
    const { pages, attachments, unchanged } = await importFiles(library, staged);
    stage.say(`pages: ${pages}, attachments: ${attachments}, unchanged: ${unchanged}`);
  }

  stage.heading("An agent uses the library");
  const reader = await stage.agent(library, "reader");
  await reader.call("search", { query: "commit type:Skill" });
  await reader.call("links", { page: "Bisect a failure" });
  return stage.output(library);
}
