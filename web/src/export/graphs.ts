import type { Bytes } from "../protocol/frames";
import { WorkerPeer } from "../protocol/worker";
import { download } from "../ui/download";

/** Saves a run with its graphs. `data` is what "archive" gives: `zip` bytes of the archive, then the graphs' points. */
export async function saveWithGraphs(name: string, data: Bytes, zip: number): Promise<void> {
  const worker = new WorkerPeer("drawing", "export");
  try {
    download(name, (await worker.request("graphs", { zip }, { data }).result).data);
  } catch (error) {
    download(name, data.subarray(0, zip)); // the module is loaded on demand, and the server may be gone
    throw new Error(`The run was saved without its graphs. ${(error as Error).message}`);
  } finally {
    worker.close();
  }
}
