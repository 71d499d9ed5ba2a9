/** Holds a file against OKF 0.2. An error means that the bundle is not conformant; a warning, that it deserves a look. */
import type { PageId } from "../ids.ts";
import { type Content, WHOLE_BLOCK } from "../okf/content.ts";
import { Directory, type Names, resolveLink } from "../okf/directory.ts";
import { aliasesOf, titleOf, typeOf } from "../okf/facts.ts";
import { linksOf } from "../okf/field-links.ts";
import { type ParsedFile, parseFile } from "../okf/file.ts";
import { headingsOf } from "../okf/headings.ts";
import { lineCounter } from "../okf/lines.ts";
import { byPath, fileNameOf, isIndexOrLog } from "../okf/paths.ts";
import { fieldRemarks, footnoteRemarks, type Remark } from "./remarks.ts";

export interface Finding {
  readonly rule: Remark["rule"] | "file";
  readonly message: string;
  readonly path: string;
  readonly line: number;
  readonly severity: "error" | "warning";
}

const ERRORS: readonly Remark["rule"][] = ["frontmatter", "type", "index", "log"];

export interface FileToCheck {
  readonly path: string;
  /** As it is on disk, so that the lines are right. An attachment has none. */
  readonly text?: string;
}

/** By path and line. */
export function checkBundle(files: readonly FileToCheck[], now: number): Finding[] {
  const names = new Directory();
  const pages = files.toSorted(byPath).flatMap(({ path, text }) => {
    const parsed = parseFile(text ?? "");
    names.add({
      id: path as PageId,
      path,
      title: titleOf({ ...parsed.content, path }),
      aliases: aliasesOf(parsed.content),
    });
    return text === undefined ? [] : { path, text, parsed };
  });
  return pages.flatMap(({ path, text, parsed }) => checkFile(path, text, parsed, names, now));
}

function checkFile(path: string, text: string, parsed: ParsedFile, names: Names, now: number): Finding[] {
  const { content } = parsed;
  const remarks = [
    ...structureRemarks(path, parsed),
    ...fieldRemarks(content, now),
    ...linkRemarks(path, content, names),
    ...footnoteRemarks(content),
  ];
  const lineOf = lineCounter(text);
  const offsetOf = ({ field, offset }: Remark) => {
    if (field === undefined) return offset === undefined ? 0 : text.length - content.body.length + offset;
    const source = content.fields.find(({ key }) => key === field || key === WHOLE_BLOCK)?.source ?? "";
    return Math.max(0, text.indexOf(source)) + (offset ?? Math.max(0, source.indexOf(`${field}:`)));
  };
  const located = [
    ...parsed.warnings.map(({ kind, line, message, cause }) => ({
      rule: cause === "stamp" ? cause : kind,
      line,
      message,
    })),
    ...remarks.map((remark) => ({
      rule: remark.rule,
      line: lineOf(offsetOf(remark)),
      message: remark.message,
    })),
  ];
  return located
    .map((found): Finding => ({
      path,
      ...found,
      severity: ERRORS.includes(found.rule) ? "error" : "warning",
    }))
    .sort((left, right) => left.line - right.line);
}

function* structureRemarks(path: string, { content, warnings }: ParsedFile): Generator<Remark> {
  if (!isIndexOrLog(path)) {
    if (typeOf(content) !== undefined || warnings.some(({ kind }) => kind === "frontmatter")) return;
    yield { rule: "type", message: 'It has no "type", so it is a plain note and not an OKF concept.' };
  } else if (fileNameOf(path) === "log.md") {
    for (const { level, text, start } of headingsOf(content.body)) {
      if (level !== 2 || /^\d{4}-\d\d-\d\d$/.test(text)) continue;
      yield { rule: "log", offset: start, message: "A log's headings are dates, written as 2026-05-22." };
    }
  } else if (content.frame && path !== "index.md") {
    yield {
      rule: "index",
      message: "Only the root's index.md may have frontmatter. Remove it, or rename the file.",
    };
  }
}

function* linkRemarks(path: string, content: Content, names: Names): Generator<Remark> {
  for (const link of linksOf(content)) {
    // A field such as `resource: sales.orders` need not name a file at all.
    if (link.unused === true || (link.form === "field" && !/^\.{0,2}\/|\.md$/i.test(link.target))) continue;
    if (resolveLink(names, path, link).kind !== "missing") continue;
    yield {
      rule: "link",
      field: link.field,
      offset: link.start,
      message: `Nothing is at ${JSON.stringify(link.target)}.`,
    };
  }
}
