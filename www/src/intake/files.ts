// Dropped, picked and pasted files become bundles.
import type { Bundle, NamedFile } from "../engine/protocol.ts";
import { tailOfHandle, tails } from "./growing.ts";

/** A name with a slash is a path, and its first part the folder. */
export function bundlesOf(files: NamedFile[]): Bundle[] {
  const bundles = new Map<string | undefined, NamedFile[]>();
  for (const { name, blob } of files) {
    const slash = name.indexOf("/");
    const folder = slash < 0 ? undefined : name.slice(0, slash);
    if (!bundles.has(folder)) bundles.set(folder, []);
    bundles.get(folder)?.push({ name: name.slice(slash + 1), blob });
  }
  return [...bundles].map(([folder, inside]) => ({ folder, files: inside }));
}

export function pickedBundles(files: Iterable<File>): Bundle[] {
  return bundlesOf(
    [...files].map((file) => ({ name: file.webkitRelativePath || file.name, blob: file })),
  );
}

async function walk(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return (await Promise.all(children.map(walk))).flat();
    children.push(...some);
  }
}

/** Where the browser gives a handle, the file can be followed as it grows. */
function keepHandle(item: DataTransferItem, file: File): void {
  // Elsewhere, Chromium ends the page that asks.
  if (!isSecureContext || window !== top) return;
  // Without a handle the file opens all the same.
  item.getAsFileSystemHandle?.().then(
    (handle) => handle instanceof FileSystemFileHandle && tails.set(file, tailOfHandle(handle)),
    () => {},
  );
}

/** Must be called during the drop or paste event: afterwards the items are gone. */
export async function transferredBundles(transfer: DataTransfer): Promise<Bundle[]> {
  const text = transfer.getData("text/plain");
  // A spreadsheet puts a picture of the copied cells beside their text.
  const isPicture = (item: DataTransferItem): boolean =>
    text !== "" && item.type.startsWith("image/");
  const items = [...transfer.items].filter((item) => item.kind === "file" && !isPicture(item));
  if (items.length === 0)
    return [{ files: [{ name: "pasted text", blob: new Blob([endLastLine(text)]) }] }];
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) {
      return walk(entry).catch(() => {
        throw new Error("the browser would not list the dropped folder. Use Open folder instead");
      });
    }
    if (file) keepHandle(item, file);
    return file ? [{ name: file.name, blob: file }] : [];
  });
  const entries = items.map((item) => item.webkitGetAsEntry());
  const bundles = bundlesOf((await Promise.all(found)).flat());
  const emptyFolders = entries.flatMap((entry) =>
    entry?.isDirectory && bundles.every(({ folder }) => folder !== entry.name)
      ? [{ folder: entry.name, files: [] }]
      : [],
  );
  return [...bundles, ...emptyFolders];
}

/** A selection seldom takes in the last line's end, and its absence would read as a cut. */
const endLastLine = (text: string): string => (text.endsWith("\n") ? text : `${text}\n`);
