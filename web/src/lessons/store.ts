import { signal } from "../ui/signals";

/** Ten times a second is often enough for numbers and curves, and leaves a slow machine time for the animation. */
const CALM_MS = 100;

/** State that changes in place, and tells whatever draws it. */
export class Store {
  readonly revision = signal(0);
  private timer: ReturnType<typeof setTimeout> | undefined;

  changed(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.revision.value = this.revision.peek() + 1;
  }

  /** Tells of a change shortly, together with any that follow. */
  changing(): void {
    this.timer ??= setTimeout(() => this.changed(), CALM_MS);
  }
}

/** Draws the calling component again at each change. */
export function useStore(store: Store | undefined): void {
  void store?.revision.value;
}

export const delay = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));
