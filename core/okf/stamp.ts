/** The `_id` and `_rev` lines that tell which page a file is, and which version of it. */
import { isPageId, type PageId } from "../ids.ts";
import { fieldText, type Fields, fieldValue } from "./values.ts";

export interface Stamp {
  readonly id: PageId;
  /** As the file has it, which need not be a version that anybody knows. */
  readonly rev?: string;
}

const STAMP_LINE = /^(_id|_rev): +(["']?)([\w.-]+)\2[ \t]*\r?\n/gm;
const OUR_REV = /^(?:[0-9a-f]{12}\.?)+-[0-9a-f]{8}$/;
const COUCHDB_REV = /^\d{1,9}-[0-9a-f]+$/;
const OUR_ID_DIGITS = 32;

export const isStampKey = (key: string): boolean => key === "_id" || key === "_rev";

export const withoutStampLines = (source: string): string => source.replace(STAMP_LINE, "");

/** A hex number that YAML would read as a decimal one is quoted. */
const spelled = (text: string) => (/^\d+(?:e\d+)?$/.test(text) ? `"${text}"` : text);

export const stampLines = ({ id, rev }: Stamp, lineEnd: string): string =>
  `_id: ${spelled(id)}${lineEnd}${rev === undefined ? "" : `_rev: ${spelled(rev)}${lineEnd}`}`;

function linesIn(block: string): { id?: string; rev?: string } {
  const values = new Map(Array.from(block.matchAll(STAMP_LINE), (line) => [line[1], line[3]]));
  return { id: values.get("_id"), rev: values.get("_rev") };
}

/** For a block that does not parse: the stamp, where it is beyond doubt that we wrote it. */
export function evidentStamp(block: string): Stamp | undefined {
  const { id = "", rev = "" } = linesIn(block);
  return isPageId(id) && OUR_REV.test(rev) ? { id, rev } : undefined;
}

/**
 * Other systems use these keys too, and their lines must survive. So a stamp is ours if its `_rev` is, or if it
 * is a concept's and looks like no other system's. A `_rev` of ours that lost its `_id` is no stamp and no field.
 */
export function readStamp(block: string, content: Fields, isConcept: boolean): Stamp | "foreign" | undefined {
  const { id, rev } = linesIn(block);
  const says = (key: string, line?: string) =>
    line === undefined ? fieldValue(content, key) === undefined : fieldText(content, key) === line;
  if (!says("_id", id) || !says("_rev", rev)) return "foreign";
  const ourRev = OUR_REV.test(rev ?? "");
  if (id === undefined) return rev === undefined || ourRev ? undefined : "foreign";
  const likely = isConcept && id.length >= OUR_ID_DIGITS && !COUCHDB_REV.test(rev ?? "");
  return isPageId(id) && (ourRev || likely) ? { id, rev } : "foreign";
}
