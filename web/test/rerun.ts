// Runs in the lessons' page, for browsers.test.ts: trains set-ups in that browser's own workers, and returns their hashes.
import type { Setup } from "../src/lessons/protocol";
import { trainAll } from "../src/lessons/run";

export async function hashes(jobs: { setup: Setup; steps: number }[]): Promise<string[]> {
  const found: string[] = [];
  await trainAll(jobs, new AbortController().signal, (job, run) => {
    found[jobs.indexOf(job)] = run.progress.hash;
  });
  return found;
}
