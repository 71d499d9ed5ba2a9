/** Files that the user picked or dropped. */
import type { Upload } from "../../worker/transfer.ts";
import { counted } from "../ui/wording.ts";

export interface Brought {
  /** Of the one folder or zip that was brought; empty for loose files. */
  readonly name: string;
  /** Paths are from inside that folder. */
  readonly upload: Upload;
}

type Files = Exclude<Upload, Blob>;

export const describe = ({ name, upload }: Brought): string =>
  upload instanceof Blob ? `${name}.zip` : counted(upload.length, "file");

function fromFiles(files: Files): Brought {
  const [first] = files;
  if (first && files.length === 1 && /^[^/]*\.zip$/i.test(first.path)) {
    return { name: first.path.slice(0, -".zip".length), upload: first.file };
  }
  const top = first?.path.slice(0, first.path.indexOf("/") + 1) ?? "";
  if (!files.every(({ path }) => path.startsWith(top))) return { name: "", upload: files };
  return {
    name: top.slice(0, -1),
    upload: files.map(({ path, file }) => ({ path: path.slice(top.length), file })),
  };
}

type Receiver = (brought: Brought) => unknown;

function pick(
  options: { webkitdirectory?: true; accept?: string; multiple?: true },
  onbring: Receiver,
): void {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.onchange = () =>
    onbring(
      fromFiles(
        Array.from(input.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file })),
      ),
    );
  input.click();
}

export const pickFolder = (onbring: Receiver): void => pick({ webkitdirectory: true }, onbring);
export const pickZip = (onbring: Receiver): void => pick({ accept: ".zip" }, onbring);
export const pickFiles = (onbring: Receiver): void => pick({ multiple: true }, onbring);

async function filesUnder(entry: FileSystemEntry): Promise<Files> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Files[] = [];
  // A reader hands over a hundred entries at a time.
  while (true) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.filter(({ name }) => name !== ".git").map(filesUnder))));
  }
}

/** Call it during the `drop` event, after which the items are gone. */
export async function dropped({ items }: DataTransfer): Promise<Brought> {
  const reading = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) return filesUnder(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return fromFiles((await Promise.all(reading)).flat());
}
