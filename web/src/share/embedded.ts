// What a self-contained HTML file holds beside the page. htmlFile.ts and cli/html.go write these elements.

/** Whether this page is such a file. */
export const inFile = document.documentElement.hasAttribute("data-file");

/** The text of what the file shares. It comes last, so it is there only if all else is. */
export function embeddedText(): string {
  const text = document.querySelector("script[data-shared]")?.textContent;
  if (!text) throw new Error("this file is cut short: ask for it again");
  return text;
}

export async function embeddedAsset(name: string): Promise<Blob> {
  const text = document.querySelector(`script[data-asset="${name}"]`)?.textContent;
  if (!text) throw new Error(`this HTML file does not hold ${name}`);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Blob([bytes]);
}
