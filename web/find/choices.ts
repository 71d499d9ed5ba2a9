/** What the palette offers for what has been typed. */
import { FilePlus, FileText, Paperclip, Table } from "lucide";
import { foldCase } from "../../core/okf/case-fold.ts";
import { folderOf, isMarkdown } from "../../core/okf/paths.ts";
import type { Snippet } from "../../core/search/snippet.ts";
import { createPage } from "../files/intents.ts";
import type { Command } from "../shell/commands.svelte.ts";
import { navigate } from "../shell/router.svelte.ts";
import { pageUrl, screenUrl } from "../shell/routes.ts";
import { counted } from "../ui/wording.ts";
import type { OpenVault } from "../vault/open-vault.svelte.ts";

export interface Choice extends Command {
  readonly group: string;
  /** Shown after the title. */
  readonly aside?: string;
  readonly snippet?: Snippet;
}

const [MOST_TITLES, MOST_HITS, MOST_COMMANDS] = [6, 15, 4];
/** Quotes, a minus or a filter: these ask for a search, and could not be a title. */
const SEARCH_SYNTAX = /["“]|(?:^|\s)(?:-\S|(?:type|tag|folder|status|trust|is):\S)/;

function pageChoice(
  { id }: OpenVault,
  group: string,
  { path, title }: { path: string; title: string },
): Choice {
  const icon = isMarkdown(path) ? FileText : Paperclip;
  return { group, title, icon, aside: folderOf(path), run: () => navigate(pageUrl(id, path)) };
}

function matchingCommands(commands: readonly Command[], typed: string): Choice[] {
  const words = foldCase(typed).split(/\s+/);
  return commands
    .filter(({ title }) => words.every((word) => ` ${foldCase(title)}`.includes(` ${word}`)))
    .map((command) => ({ ...command, group: "Commands" }));
}

async function recentPages(vault: OpenVault): Promise<Choice[]> {
  const recent = vault.preferences.recentPages.value;
  const pages = await vault.api.catalog.summariesOf(recent.map(({ id }) => id));
  // Leaving out the open page makes the shortcut and Enter go back to the one before it.
  const others = (vault.indexing ? recent : pages).filter(
    ({ path }) => pageUrl(vault.id, path) !== location.pathname,
  );
  return others.slice(0, MOST_TITLES).map((page) => pageChoice(vault, "Recent", page));
}

/** Nothing typed gives recent pages, and `>` gives commands alone. */
export async function choicesFor(
  vault: OpenVault,
  commands: readonly Command[],
  text: string,
): Promise<Choice[]> {
  const typed = text.trim();
  if (typed === "") return [...(await recentPages(vault)), ...matchingCommands(commands, "")];
  if (typed.startsWith(">")) return matchingCommands(commands, typed.slice(1).trim());
  const { catalog } = vault.api;
  const plain = !SEARCH_SYNTAX.test(typed);
  const [titles, { hits, total, loose }] = await Promise.all([
    plain ? catalog.suggest(typed, MOST_TITLES) : [],
    catalog.search(typed, { limit: MOST_HITS }),
  ]);
  const named = titles.map((page) => ({
    ...pageChoice(vault, "Pages", page),
    ...(page.alias && { aside: page.alias }),
  }));
  const found = hits
    .filter(({ id }) => !titles.some((page) => page.id === id))
    .map((hit) => ({
      ...pageChoice(vault, loose ? "Some of the words" : "In the text", hit),
      snippet: hit.snippet,
    }));
  const exact = titles.some(({ title }) => foldCase(title) === foldCase(typed));
  const asked = matchingCommands(commands, typed).slice(0, MOST_COMMANDS);
  const commandFirst = !exact && asked.some(({ title }) => foldCase(title) === foldCase(typed));
  const choices: Choice[] = [...(commandFirst ? [...asked, ...named] : [...named, ...asked]), ...found];
  if (total > MOST_HITS && !loose) {
    const run = () => navigate(screenUrl(vault.id, "table", { query: typed }));
    choices.push({ group: "More", title: `Show ${counted(total, "page")} in a table`, icon: Table, run });
  }
  if (plain && !exact && vault.canWrite) {
    choices.push({
      group: "More",
      title: `Create “${typed}”`,
      icon: FilePlus,
      run: () => createPage(vault, { title: typed }),
    });
  }
  return choices;
}
