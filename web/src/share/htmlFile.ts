// Makes the same file as cli/html.go: the shell that ../../shell.mjs builds, then the assets, then what is shared.
import { asset } from "../protocol/assets";

const CORE_ASSET = "rollscope.wasmz";
export const FULL_ASSET = "full.wasmz";

const stored = async (name: string): Promise<Blob> => (await asset(name)).blob();

async function element(name: string, content = name): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await stored(content));
  const url = await new Promise<string>((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
  });
  return `<script type="text/plain" data-asset="${name}">${url.slice(url.lastIndexOf(",") + 1)}</script>\n`;
}

/** `text` is a link's, which holds no character that HTML gives a meaning. */
export async function htmlFile(text: string, further: string[] = []): Promise<Blob> {
  // The full module does all that the core does, so it takes the core's place.
  const core = further.includes(FULL_ASSET) ? FULL_ASSET : CORE_ASSET;
  const others = further.filter((name) => name !== core).map((name) => element(name));
  const parts = await Promise.all([stored("shell.txt"), element("worker.js"), element(CORE_ASSET, core), ...others]);
  return new Blob([...parts, `<script type="text/plain" data-shared>${text}</script>\n`]);
}
