import type { PageHost } from "../figure/registry.ts";

/** Past this, the text of a file is more than a page can hold. */
const largestFile = 400e6;

export type Receiver = (name: string, text: string) => void;

async function openFile(host: PageHost, file: File | undefined, receive: Receiver): Promise<void> {
  if (!file) return;
  if (file.size > largestFile)
    host.complain(`${file.name} is over ${largestFile / 1e6} MB, which is the limit for a file.`);
  else receive(file.name, await file.text());
}

export function chooseFile(host: PageHost, accept: string, receive: Receiver): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.onchange = () => void openFile(host, input.files?.[0], receive);
  input.click();
}

/** A file dropped on the page opens in it, where the browser would leave the page to show the file. */
export function acceptFiles(host: PageHost, receive: Receiver, signal: AbortSignal): void {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void openFile(host, event.dataTransfer.files[0], receive);
  };
  addEventListener("dragover", take, { signal });
  addEventListener("drop", take, { signal });
}

export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The download has to have begun first.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
