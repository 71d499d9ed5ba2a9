import {
  autocompletion,
  type Completion,
  type CompletionContext,
  pickedCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { markdownLink } from "../../core/okf/link-text.ts";
import { folderOf, joinPath, pathFault, withoutMarkdownExtension } from "../../core/okf/paths.ts";

export interface Linking {
  /** The path of the page being edited. */
  from(): string;
  /** Pages for what was typed, which may be nothing yet. */
  suggest(typed: string): Promise<readonly { path: string; title: string; alias?: string }[]>;
}

/** After `[[`, offers pages, and writes the chosen one as a relative Markdown link, which any reader follows. */
async function pageLinks(context: CompletionContext, linking: Linking) {
  const open = context.matchBefore(/!?\[\[[^[\]]*/);
  if (!open || /Code/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
  const [, bang, typed = "", heading, label] =
    /^(!?)\[\[([^#|]*)(?:#([^|]*))?(?:\|(.*))?/.exec(open.text) ?? [];
  const name = typed.trim();
  const option = (path: string, title: string, detail: string): Completion => ({
    label: title,
    detail,
    apply(view, completion, from, to) {
      // Markdown embeds only images, so a page that is to be embedded stays a wikilink.
      const insert =
        bang && path.endsWith(".md")
          ? `![[${withoutMarkdownExtension(path)}${heading ? `#${heading}` : ""}]]`
          : markdownLink({
              path,
              text: label?.length ? label : title,
              from: linking.from(),
              heading,
              embed: bang === "!",
            });
      view.dispatch({
        changes: { from, to: view.state.sliceDoc(to, to + 2) === "]]" ? to + 2 : to, insert },
        selection: { anchor: from + insert.length },
        annotations: pickedCompletion.of(completion),
        userEvent: "input.complete",
      });
    },
  });
  const pages = await linking.suggest(name);
  const options = pages.map(({ path, title, alias }) => option(path, alias ?? title, path));
  const unwritten = joinPath(folderOf(linking.from()), `${withoutMarkdownExtension(name)}.md`).normalize();
  const known = options.some(
    (each) => each.label.toLowerCase() === name.toLowerCase() || each.detail === unwritten,
  );
  if (name && !known && !pathFault(unwritten)) options.push(option(unwritten, name, "not written yet"));
  return { from: open.from, options, filter: false };
}

export const linkCompletion = (linking: Linking): Extension =>
  autocompletion({
    override: [(context) => pageLinks(context, linking)],
    icons: false,
    activateOnTypingDelay: 30,
    interactionDelay: 0,
  });
