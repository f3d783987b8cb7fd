import { useEffect, useMemo, useState } from "preact/hooks";
import { sentence } from "./format";

export { useAction } from "./useAction";

export interface Result<T> {
  /** While the work goes on there is neither a value nor a failure. */
  value?: T;
  failure?: string;
  busy: boolean;
  /** The newest value that there has been, to show meanwhile, so that nothing flickers. */
  last?: T;
}

/** Does some work, if there is any, whenever the inputs change. `ended` says when it is no longer wanted. */
export function useResult<T>(work: ((ended: AbortSignal) => Promise<T>) | undefined, inputs: unknown[]): Result<T> {
  const turn = useMemo(() => ({}), inputs);
  const [known, setKnown] = useState<Omit<Result<T>, "busy"> & { turn?: object }>({});
  useEffect(() => {
    const control = new AbortController();
    const { signal } = control;
    work?.(signal).then(
      (value) => signal.aborted || setKnown({ turn, value, last: value }),
      (error) => signal.aborted || setKnown(({ last }) => ({ turn, failure: sentence(error), last })),
    );
    return () => control.abort();
  }, [turn]);
  return known.turn === turn ? { ...known, busy: false } : { last: known.last, busy: true };
}
