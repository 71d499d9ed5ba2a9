/** OKF 0.2's three conformance rules. It shares no code with the product, not even the YAML library. */
import { parseDocument } from "yaml";

function split(text: string) {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  const end = lines.findIndex((line, index) => index > 0 && line.trimEnd() === "---");
  if (lines[0]?.trimEnd() !== "---" || end < 0) return { yaml: undefined, body: lines };
  return { yaml: parseDocument(lines.slice(1, end).join("\n")), body: lines.slice(end + 1) };
}

function* faultsOf(path: string, text: string) {
  const { yaml, body } = split(text);
  const name = path.split("/").at(-1);
  if (yaml?.errors[0]) yield `its frontmatter does not parse: ${yaml.errors[0].code}`;
  else if (name === "index.md") {
    if (yaml && path !== name) yield "an index below the root has frontmatter";
    const first = body.findIndex((line) => /^[*-] /.test(line));
    if (first >= 0 && !body.slice(0, first).some((line) => line.startsWith("#")))
      yield "an entry has no heading";
    if (
      body.some(
        (line) => /^[*-] /.test(line) && !/^[*-] \[(\\.|[^\]\\])*\]\((<[^>]*>|\S+)\)( - .*)?$/.test(line),
      )
    ) {
      yield "an entry is not a link and a description";
    }
  } else if (name === "log.md") {
    const dates = body.filter((line) => line.startsWith("## ")).map((line) => line.slice(3).trim());
    if (dates.some((date) => !/^\d{4}-\d{2}-\d{2}$/.test(date))) yield "a heading is not a date";
    else if (dates.join() !== dates.toSorted().reverse().join()) yield "the newest date is not first";
  } else if (!yaml) yield "it has no frontmatter";
  else {
    const type: unknown = yaml.get("type");
    if (typeof type === "object" || String(type ?? "").trim() === "") yield "it has no type";
  }
}

/** `files` maps a bundle's paths to their texts. Empty for a conformant bundle. */
export const conformanceFaults = (files: Record<string, string>): string[] =>
  Object.entries(files)
    .filter(([path]) => path.endsWith(".md"))
    .flatMap(([path, text]) => Array.from(faultsOf(path, text), (fault) => `${path}: ${fault}`));
