// Makes the same file as cli/html.go: the shell that ../../shell.mjs builds, then the assets, then what is shared.

async function fetched(name: string): Promise<Blob> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.blob();
}

async function asset(name: string): Promise<string> {
  const packed = await new Response((await fetched(name)).stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(packed);
  });
  return `<script type="text/plain" data-asset="${name}">${url.slice(url.indexOf(",") + 1)}</script>\n`;
}

/** `text` is a link's, which holds no character that HTML gives a meaning. */
export async function htmlFile(text: string, further: string[] = []): Promise<Blob> {
  const parts = await Promise.all([fetched("shell.txt"), ...["worker.js", "rollscope.wasm", ...further].map(asset)]);
  return new Blob([...parts, `<script type="text/plain" data-shared>${text}</script>\n`], { type: "text/html" });
}
