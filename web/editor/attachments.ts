import { markdownLink } from "../../core/okf/link-text.ts";
import { readHref } from "../../core/okf/references.ts";
import { pathFrom } from "../../core/okf/directory.ts";
import { folderOf, joinPath, withSuffix } from "../../core/okf/paths.ts";
import type { Vault } from "../../worker/client.ts";
import { mediaKindOf, safeUrlOf } from "../read/media.ts";

/** Stores a file in `assets/` beside the page at `from`, and returns the link to it. */
export async function attachTo(api: Vault, from: string, file: File): Promise<string> {
  const name = file.name.normalize().replace(/^\.+/, "").replaceAll("/", "-") || "file";
  const wanted = joinPath(folderOf(from), `assets/${name}`);
  const attachment = await api.attach(file);
  // Every pasted screenshot has one name, and two devices may paste at once, so the bytes are in the name.
  const path = withSuffix(wanted, `-${attachment.digest.slice(0, 8)}`).replace(/\.md$/i, "$&.txt");
  if (!(await api.pages.at(path))) await api.edit.create({ path, attachment });
  const embed = mediaKindOf(path) === "image";
  return markdownLink({ path, from, embed, text: embed ? name.replace(/\.[^.]*$/, "") : name });
}

/** The vault's own images, as object URLs that last until `release`. Images on other hosts are not loaded. */
export class Images {
  readonly #api: Vault;
  readonly #urls = new Map<string, Promise<string | undefined>>();

  constructor(api: Vault) {
    this.#api = api;
  }

  /** Undefined unless `href` names a place in the vault. */
  urlOf(from: string, href: string): Promise<string | undefined> | undefined {
    const target = readHref(href)?.target;
    const path = target && pathFrom(folderOf(from), target);
    if (!path) return undefined;
    if (!this.#urls.has(path))
      this.#urls.set(
        path,
        this.#load(path).catch(() => undefined),
      );
    return this.#urls.get(path);
  }

  release(): void {
    for (const loading of this.#urls.values()) void loading.then((url) => url && URL.revokeObjectURL(url));
  }

  async #load(path: string): Promise<string | undefined> {
    const { attachment } = (await this.#api.pages.at(path)) ?? {};
    return attachment && safeUrlOf(await this.#api.file(attachment, path));
  }
}
