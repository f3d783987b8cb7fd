import { useRef } from "preact/hooks";
import { useAction } from "../ui/useAction";
import { openJob } from "./requests";

interface Submitting {
  busy: boolean;
  failure?: string;
  /** Runs `send`, which resolves to the id of a job if it has made one, and opens that job. */
  start(send: (cancelled: AbortSignal) => Promise<string | undefined>): void;
  cancel(): void;
}

/** The sending of a job from a form, until the server has accepted it. */
export function useSubmit(): Submitting {
  const { busy, failure, run } = useAction();
  const control = useRef<AbortController>(undefined);
  function start(send: (cancelled: AbortSignal) => Promise<string | undefined>): void {
    control.current = new AbortController();
    const { signal } = control.current;
    void run(async () => {
      try {
        const id = await send(signal);
        if (id) openJob(id);
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    });
  }
  return { busy, failure, start, cancel: () => control.current?.abort() };
}
