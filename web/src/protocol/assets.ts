// The one way by which the page gets the files that it loads on demand: scripts, modules and shipped policies.

let supplied: ((name: string) => Promise<Blob>) | undefined;

/** Makes `find` the source of every asset, in a page that carries them itself. */
export function supplyAssets(find: (name: string) => Promise<Blob>): void {
  supplied = find;
}

/** A file of site/, as it is stored there. */
export async function asset(name: string): Promise<Response> {
  if (supplied) return new Response(await supplied(name));
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

/** A blob: address for a script. */
export async function scriptAddress(name: string): Promise<string> {
  return URL.createObjectURL(new Blob([await (await asset(name)).arrayBuffer()], { type: "text/javascript" }));
}

/** Imports a bundle. The hosted page's security policy admits it only from its own address. */
export async function importAsset<Exports>(name: string): Promise<Exports> {
  const address = supplied ? await scriptAddress(name) : new URL(name, document.baseURI).href;
  return import(address);
}

/** Unpacks and compiles a WebAssembly module while it arrives. */
export async function compileAsset(module: string): Promise<WebAssembly.Module> {
  const { body } = await asset(`${module}.wasmz`);
  const unpacked = body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}
