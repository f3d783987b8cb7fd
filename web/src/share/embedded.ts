// What a self-contained HTML file holds beside the page. htmlFile.ts and cli/html.go write these elements.

/** Whether this page is such a file. */
export const inFile = document.documentElement.hasAttribute("data-file");

const CUT = "this file is cut short: ask for it again";

/** The text of what the file shares. It comes last, so it is whole only if the file is. */
export function embeddedText(): string {
  const text = document.querySelector("script[data-shared]")?.textContent;
  if (!text) throw new Error(CUT);
  return text;
}

/** One of the page's files, or nothing on a page that has a host to ask. */
export async function embedded(name: string): Promise<Response | undefined> {
  if (!inFile) return undefined;
  const text = document.querySelector(`script[data-asset="${name}"]`)?.textContent;
  if (!text) throw new Error("an HTML file leaves that part out: save the data, and drop it on a Rollscope page");
  const letters = atob(text);
  const packed = new Uint8Array(letters.length);
  for (let i = 0; i < packed.length; i++) packed[i] = letters.charCodeAt(i);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}
