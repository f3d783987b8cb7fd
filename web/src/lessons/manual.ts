// An episode that the student plays, from the same start as the agent's.
import type { Trajectory } from "../scenes/trajectory";
import type { ManualState } from "./protocol";
import type { Run } from "./run";
import { delay, Store } from "./store";

/** The most steps a second, which leaves a person time to react. */
const PACE = 12;

export class ManualEpisode extends Store {
  trajectory: Trajectory = { states: [], actions: [], rewards: [] };
  move: ManualState | undefined;
  /** The action that is being applied, where time runs by itself. It starts to run with the first. */
  held: number | undefined;
  private turns: Promise<void>;
  private closed = false;

  constructor(
    readonly run: Run,
    readonly snapshot: number | undefined,
    readonly episode: number,
    private readonly fail: (error: unknown) => void,
  ) {
    super();
    this.turns = this.send([]);
  }

  /** Whether each action is one step, and the world waits between them. */
  get takesTurns(): boolean {
    return ["bandits", "grid"].includes(this.run.started.scene);
  }

  act(action: number): void {
    if (this.takesTurns) this.turns = this.turns.then(() => this.send([...this.trajectory.actions, action]));
    else {
      if (this.held === undefined) void this.turns.then(() => this.keepTime());
      this.held = action;
      this.changed();
    }
  }

  close(): void {
    this.closed = true;
  }

  private async keepTime(): Promise<void> {
    const pace = Math.min(PACE, this.run.started.stepsPerSecond);
    while (!this.closed && !this.move?.done) {
      await Promise.all([this.send([...this.trajectory.actions, this.held ?? 0]), delay(1000 / pace)]);
    }
  }

  private async send(actions: number[]): Promise<void> {
    if (this.closed || this.move?.done) return;
    try {
      const { run, snapshot, episode, trajectory } = this;
      this.move = await run.ask("lesson_hand", { snapshot, episode, actions });
      const rewards = [...trajectory.rewards, this.move.reward].slice(0, actions.length);
      this.trajectory = { states: [...trajectory.states, this.move.state], actions, rewards };
      this.changed();
    } catch (error) {
      if (!this.closed) this.fail(error);
      this.close();
    }
  }
}
