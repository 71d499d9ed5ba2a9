import { fromUtf8 } from "../../core/bytes.ts";
import { OkfError } from "../../core/errors.ts";
import { titleOf } from "../../core/okf/facts.ts";
import { emitFile } from "../../core/okf/file.ts";
import { headingsOf, sectionOf } from "../../core/okf/headings.ts";
import { fieldValues } from "../../core/okf/values.ts";
import type { Page } from "../../core/vault/page.ts";
import { counted } from "../../core/wording.ts";
import type { CommandSpec } from "../command.ts";
import { printable } from "../output.ts";
import { type Scope, withPages } from "../pages/naming.ts";
import { versionOf } from "../pages/versions.ts";

interface Options {
  readonly section?: string;
  readonly at?: string;
}

export default {
  examples: [
    "okfhub cat tables/orders",
    'okfhub cat "Customer Orders" --section Schema',
    "okfhub cat plan 12@3fa9c1",
  ],
  define: (command, context) =>
    command
      .argument("<page>", "a path, a title or an id")
      .argument("[version]", "an earlier one, as `okfhub log` names it")
      .option("--section <heading>", "only this heading and what is under it")
      .option("--at <checkpoint>", "as the vault was then")
      .action((typed: string, version: string | undefined, { section, at }: Options) => {
        const { out } = context;
        const print = (text: string) => out.raw(process.stdout.isTTY ? printable(text) : text);
        const show = async ({ replica, find }: Scope) => {
          const found = await find(typed, { deleted: version !== undefined });
          const page = version === undefined ? found : await versionOf(replica, found, version);
          const { id, path, attachment, conflicts } = page;
          if (conflicts.length > 0)
            out.notice(`${path} has ${counted(conflicts.length, "open conflict")}: see \`okfhub flags\`.`);
          if (attachment) {
            if (out.json) return out.result({ id, path, version: page.version, size: attachment.size }, []);
            for await (const chunk of replica.readAttachment(attachment)) {
              await (process.stdout.isTTY ? print(fromUtf8(chunk)) : out.raw(chunk));
            }
            return;
          }
          const text = section === undefined ? emitFile(page) : sectionText(page, section);
          if (!out.json) return print(text);
          const fields = Object.fromEntries(fieldValues(page));
          out.result(
            { id, path, version: page.version, title: titleOf(page), fields, body: page.body, text },
            [],
          );
        };
        return withPages(context, show, at);
      }),
} satisfies CommandSpec;

function sectionText({ body, path }: Page, name: string): string {
  const section = sectionOf(body, name);
  if (section) return body.slice(section.start, section.end);
  const headings = headingsOf(body)
    .slice(0, 20)
    .map(({ text }) => JSON.stringify(text));
  const advice = headings.length > 0 ? `It has ${headings.join(", ")}.` : "It has no headings.";
  throw new OkfError(
    "not-found",
    `${JSON.stringify(path)} has no section ${JSON.stringify(name)}. ${advice}`,
  );
}
