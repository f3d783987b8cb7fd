import type { Bytes } from "../protocol/frames";
import { WorkerPeer } from "../protocol/worker";

/** Draws the graphs into a run's zip. `data` is what "archive" gives: `zip` bytes of the archive, then the graphs' points. */
export async function withGraphs(data: Bytes, zip: number): Promise<Bytes> {
  const worker = new WorkerPeer("drawing", "export");
  try {
    return (await worker.request("graphs", { zip }, { data }).result).data;
  } finally {
    worker.close();
  }
}
