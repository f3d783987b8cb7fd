import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { sentence } from "../ui/format";

/** Ten times a second is often enough for numbers and curves, and leaves a slow machine time for the animation. */
const CALM_MS = 100;

/** State that changes by itself, and tells whatever draws it. */
export class Store {
  private readonly listeners = new Set<() => void>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** Returns what ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  changed(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const listener of this.listeners) listener();
  }

  /** Tells of a change shortly, together with any that follow. */
  changing(): void {
    this.timer ??= setTimeout(() => this.changed(), CALM_MS);
  }
}

export function useStore(store: Store | undefined): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => store?.subscribe(() => redraw({})), [store]);
}

/** The answer to a question that is asked again whenever `input` differs. It is `stale` until the new one arrives. */
export function useAnswer<Input, Value>(
  input: Input | undefined,
  ask: (input: Input) => Promise<Value>,
): { value?: Value; failure?: string; stale: boolean } {
  const key = JSON.stringify(input);
  const [answer, setAnswer] = useState<{ key: string; value?: Value; failure?: string }>();
  useEffect(() => {
    if (input === undefined) return undefined;
    let wanted = true;
    ask(input).then(
      (value) => wanted && setAnswer({ key, value }),
      (error) => wanted && setAnswer({ key, failure: sentence(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  return input === undefined ? { stale: false } : { ...answer, stale: answer?.key !== key };
}

export const delay = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));
