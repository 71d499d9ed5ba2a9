import { firstTitle } from "../../core/okf/titles.ts";
import { fileNameOf, withoutMarkdownExtension } from "../../core/okf/paths.ts";
import { plainValue } from "../../core/okf/plain-yaml.ts";
import type { Page } from "../../core/vault/page.ts";

/** A page's title without the YAML parser, which the first paint does without. It misses one that spans lines. */
export function quickTitle({ fields, body, path }: Page): string {
  const title = plainValue(fields.find(({ key }) => key === "title")?.source ?? "");
  return (
    (typeof title === "string" && title.trim()) ||
    (firstTitle(body) ?? withoutMarkdownExtension(fileNameOf(path)))
  );
}

/** The entries of a page's `sources`, which are JSON already, as one list. */
export const sourcesOf = ({ fields }: Page): string =>
  `[${fields.find(({ key }) => key === "sources")?.entries?.join() ?? ""}]`;
