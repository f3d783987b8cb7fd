import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { sentence } from "../ui/format";

/** State that changes by itself, and tells whatever draws it. */
export class Store {
  private readonly listeners = new Set<() => void>();

  /** Returns what ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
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
