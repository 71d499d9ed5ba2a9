/** The tool that shows a page. */
import * as z from "zod";
import { OkfError } from "../../core/errors.ts";
import { findPage } from "../../core/intents/find.ts";
import { collect } from "../../core/log/blobs.ts";
import { isStale, successorOf, trustOf } from "../../core/okf/facts.ts";
import { emitFile, frontmatterFault } from "../../core/okf/file.ts";
import { headingsOf } from "../../core/okf/headings.ts";
import { splitsPair } from "../../core/text/tokens.ts";
import type { Attachment, Page } from "../../core/vault/page.ts";
import { attestationsOf } from "../../core/view/attestations.ts";
import type { Desk } from "./desk.ts";
import { inline, lines, MAX_REPLY, spelled, when } from "./reply.ts";
import { findSection } from "./text-edits.ts";
import { page, tool } from "./tool.ts";

const MAX_VERIFICATIONS = 5;
const MAX_OUTLINE = 40;
const MAX_ATTACHMENT_BYTES = 1 << 20;

function trustLine({ replica }: Desk, page: Page): string {
  const all = attestationsOf(replica.governance, page).sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
  const told = all.slice(0, MAX_VERIFICATIONS).map(({ by, at, counts, signed }) => {
    const proof = signed ? "signed by them for this text" : "only claimed by the file";
    return `${inline(by, 80)}${at === undefined ? "" : ` at ${when(at)}`}, ${counts ? proof : "lapsed"}`;
  });
  return trustOf(page) + (told.length > 0 ? ` (${told.join("; ")})` : "");
}

function header(desk: Desk, page: Page): string {
  const [successor, fault] = [successorOf(page), frontmatterFault(page)];
  return lines(
    `path: ${spelled(page.path)}`,
    `rev: ${desk.show(page)}`,
    `changed: by ${desk.credit(page.changed)}${page.pending ? ", and waits for review" : ""}`,
    !page.attachment && `trust: ${trustLine(desk, page)}`,
    isStale(page, desk.replica.ports.clock.now()) && "stale: it is past its stale_after",
    successor && `deprecated: see ${inline(successor)}`,
    page.deleted && `deleted: by ${desk.credit(page.deleted)}; undelete brings it back`,
    page.conflicts.length > 0 && `conflicts: ${page.conflicts.length} open; resolve shows them`,
    fault && `warning: line ${fault.line}: ${fault.message}`,
  );
}

/** The shallowest headings, as many levels as fit. */
function outline(body: string): string | false {
  const all = headingsOf(body);
  const upTo = (depth: number) => all.filter(({ level }) => level <= depth);
  const fitting =
    [6, 5, 4, 3, 2, 1].map(upTo).find(({ length }) => length > 1 && length <= MAX_OUTLINE) ?? all;
  const named = fitting
    .slice(0, MAX_OUTLINE)
    .map(({ level, text }) => `${"#".repeat(level)} ${inline(text, 60)}`);
  return named.length > 0 && `sections: ${named.join(" | ")}${all.length > named.length ? " | …" : ""}`;
}

async function attachmentText({ replica }: Desk, attachment: Attachment): Promise<string> {
  const unfit = `(An attachment of ${attachment.size} bytes. Only text of up to 1 MiB is shown.)`;
  if (attachment.size > MAX_ATTACHMENT_BYTES) return unfit;
  const text = new TextDecoder().decode(await collect(replica.readAttachment(attachment)));
  return /[\0\uFFFD]/.test(text) ? unfit : text;
}

/** Ends at a line's end where there is one in the last half. */
function endOfPart(text: string, offset: number): number {
  const most = offset + MAX_REPLY;
  if (most >= text.length) return text.length;
  const lineEnd = text.lastIndexOf("\n", most - 1) + 1;
  return lineEnd > most - MAX_REPLY / 2 ? lineEnd : most - Number(splitsPair(text, most));
}

export const read = tool(
  "reads",
  "A page, or one section of it, with its trust and the rev to cite when you change it. A long one comes in parts.",
  {
    page,
    section: z.string().max(1000).optional().describe("A heading's words, or its #anchor"),
    offset: z.int().min(0).default(0).describe("In characters"),
  },
  async (desk, { page: name, section, offset }) => {
    const found = await findPage(desk.replica, name, { deleted: true });
    const part = section === undefined ? undefined : findSection(found.body, section);
    const whole = found.attachment ? await attachmentText(desk, found.attachment) : emitFile(found);
    const text = part ? found.body.slice(part.start, part.end) : whole;
    if (offset > text.length)
      throw new OkfError("invalid", `The text has ${text.length} characters. Pass a lower offset.`);
    const end = endOfPart(text, offset);
    const head = lines(
      header(desk, found),
      end < text.length && offset === 0 && outline(part ? text : found.body),
      end < text.length &&
        `part: characters ${offset}-${end} of ${text.length}. For more, pass offset=${end} or a section.`,
    );
    return `${head}\n\n${text.slice(offset, end)}`;
  },
);
