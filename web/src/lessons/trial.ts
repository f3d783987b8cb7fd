// "Try 5 seeds": the set-up on show and its rival, each on the same five seeds.
import { MAX_SEED } from "../protocol/messages";
import { sentence } from "../ui/format";
import { invitedIn, recipeOf } from "./catalogue";
import { ask, type Comparison, type Curve, type Setup } from "./protocol";
import { trainAll } from "./run";
import { Store } from "./store";
import type { Visit } from "./visit";

export const SEEDS = 5;

/** The newest ghost with other settings or, failing that, the other side of the change that the lesson invites. */
function rivalIn({ lesson, link, setup, ghosts }: Visit): { setup: Setup; ink: number } | undefined {
  const ghost = ghosts.findLast((ghost) => recipeOf(lesson, ghost.setup) !== recipeOf(lesson, setup));
  const invited = invitedIn(lesson, link, setup);
  return ghost ?? (invited && { setup: invited, ink: 1 });
}

export class Trial extends Store {
  readonly setup: Setup;
  readonly total: number;
  /** The runs that have finished, in the order in which `comparison` knows them. */
  curves: (Curve & { ink: number })[] = [];
  comparison: Comparison | undefined;
  state: "running" | "finished" | "cancelled" = "running";
  failure: string | undefined;
  /** In runs, and not always whole. */
  done = 0;
  private readonly began = performance.now();
  private readonly aborter = new AbortController();

  constructor(visit: Visit) {
    super();
    const rival = rivalIn(visit);
    this.setup = visit.setup;
    const sides = [{ setup: this.setup, ink: 0 }, ...(rival ? [rival] : [])];
    const jobs = Array.from({ length: SEEDS }, (_, i) =>
      sides.map(({ setup, ink }) => ({ setup: { ...setup, seed: (this.setup.seed + i) % (MAX_SEED + 1) }, ink })),
    ).flat();
    this.total = jobs.length;
    this.work(jobs).catch((error) => {
      this.failure = sentence(error);
      this.cancel();
    });
  }

  get secondsLeft(): number {
    return (((performance.now() - this.began) / 1000) * (this.total - this.done)) / this.done;
  }

  cancel(): void {
    if (this.state === "running") this.state = "cancelled";
    this.aborter.abort();
    this.changed();
  }

  private async work(jobs: { setup: Setup; ink: number }[]): Promise<void> {
    const shares = jobs.map(() => 0);
    const finished: (Trial["curves"][number] | undefined)[] = [];
    let compared: Promise<void> | undefined;
    await trainAll(jobs, this.aborter.signal, (job, { progress, started, points }, whole) => {
      const i = jobs.indexOf(job);
      // Twentieths, so that the page is not drawn again for every slice.
      shares[i] = whole ? 1 : Math.floor((20 * progress.steps) / started.total) / 20;
      const done = shares.reduce((sum, share) => sum + share);
      if (done === this.done) return;
      this.done = done;
      this.changing();
      if (!whole) return;
      finished[i] = { ...job, points };
      const curves = finished.filter((curve) => curve !== undefined);
      compared = ask("lesson_compare", { runs: curves.map(({ setup, points }) => ({ setup, points })) }).then(
        (comparison) => {
          // A lone group's label would list settings that the lecturer may have hidden.
          if (comparison.groups.length === 1) for (const group of comparison.groups) group.label = "These settings";
          this.curves = curves;
          this.comparison = comparison;
          this.changed();
        },
      );
      compared.catch(() => {}); // the last one's failure is reported below
    });
    await compared;
    if (this.state === "running") this.state = "finished";
    this.changed();
  }
}
