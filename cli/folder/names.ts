/** A path is what the vault calls a file, and a name is what this file system does. Most are the same. */
import { hash } from "../../wasm/hash.ts";
import { fileNameOf, folderOf, joinPath } from "../../core/okf/paths.ts";

const MAX_NAME_BYTES = 255;
/** The characters that Windows refuses, a dot or space at the end, and the first letter of a device's name. */
const REFUSED_BY_WINDOWS =
  // eslint-disable-next-line no-control-regex -- Windows refuses these
  /[\0-\x1f<>:"\\|?*]|[. ]$|^(?=(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$))./giu;

const percent = (character: string) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
const escaped = (part: string) => part.replaceAll("%", "%25").replace(REFUSED_BY_WINDOWS, percent);
const needsEscape = (part: string): boolean =>
  part.search(REFUSED_BY_WINDOWS) >= 0 || unescaped(part) !== part;

/** Only what `escaped` could have made is read as escaped, so `100%.md` and `a%20b.md` stay as they are. */
function unescaped(name: string): string {
  const part = name.replace(/%([0-7][0-9A-F])/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return part !== name && escaped(part) === name && needsEscape(part) ? part : name;
}

function shortened(name: string): string {
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const start = /^.{0,50}/su.exec(name)?.[0] ?? "";
  return `${start}~${hash("long name", name).slice(0, 12)}${/\.\w{1,16}$/.exec(name)?.[0] ?? ""}`;
}

export interface Named {
  readonly name: string;
  readonly path: string;
}

export class Names {
  readonly #windows: boolean;
  readonly #names = new Map<string, string>();
  readonly #paths = new Map<string, string>();

  /** `known` files and their folders keep their names: decomposed, shortened, or in another case. */
  constructor(known: Iterable<Named> = [], platform = process.platform) {
    this.#windows = platform === "win32";
    for (let { name, path } of known) {
      for (; name !== path; [name, path] = [folderOf(name), folderOf(path)]) {
        this.#names.set(path, name);
        this.#paths.set(name, path);
      }
    }
  }

  nameOf(path: string): string {
    const part = fileNameOf(path);
    const name = shortened(this.#windows && needsEscape(part) ? escaped(part) : part);
    return path && (this.#names.get(path) ?? joinPath(this.nameOf(folderOf(path)), name));
  }

  pathOf(name: string): string {
    const part = this.#windows ? unescaped(fileNameOf(name)) : fileNameOf(name);
    return name && (this.#paths.get(name) ?? joinPath(this.pathOf(folderOf(name)), part.normalize()));
  }
}
