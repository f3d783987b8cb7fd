import { useEffect, useMemo, useState } from "preact/hooks";
import { sentence } from "../ui/format";

export interface Outcome<T> {
  value?: T;
  failure?: string;
}

/** Does some work whenever the inputs change. Until it ends, the outcome has neither a value nor a failure. */
export function useResult<T>(work: () => Promise<T>, inputs: unknown[]): Outcome<T> {
  const turn = useMemo(() => ({}), inputs);
  const [ended, setEnded] = useState<Outcome<T> & { turn: object }>();
  useEffect(() => {
    let wanted = true;
    work().then(
      (value) => wanted && setEnded({ turn, value }),
      (error) => wanted && setEnded({ turn, failure: sentence(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [turn]);
  return ended?.turn === turn ? ended : {};
}

/** Work that a button starts. */
export function useAction(): { busy: boolean; failure?: string; run(work: () => Promise<void>): Promise<void> } {
  const [state, setState] = useState<{ busy: boolean; failure?: string }>({ busy: false });
  async function run(work: () => Promise<void>): Promise<void> {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, failure: sentence(error) });
    }
  }
  return { ...state, run };
}
