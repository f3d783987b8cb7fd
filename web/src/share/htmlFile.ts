// Makes the same file as cli/html.go: the shell that ../../shell.mjs builds, then the assets, then what is shared.
import { asset } from "../protocol/assets";

const stored = async (name: string): Promise<Blob> => (await asset(name)).blob();

async function element(name: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await stored(name));
  const url = await new Promise<string>((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
  });
  return `<script type="text/plain" data-asset="${name}">${url.slice(url.lastIndexOf(",") + 1)}</script>\n`;
}

/** `text` is a link's, which holds no character that HTML gives a meaning. */
export async function htmlFile(text: string, further: string[] = []): Promise<Blob> {
  const parts = await Promise.all([stored("shell.txt"), ...["worker.js", "rollscope.wasmz", ...further].map(element)]);
  return new Blob([...parts, `<script type="text/plain" data-shared>${text}</script>\n`]);
}
