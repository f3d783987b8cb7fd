import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { AnalyzeProgress as Stage } from "../protocol/go/protocol";
import type { Call, Reply } from "../protocol/peer";
import { sentence } from "./format";

/** Runs a request so that its progress is shown and it is cancelled with the question. */
export type Run = <T>(request: (options: { progress(reply: Reply<Stage>): void }) => Call<T>) => Promise<Reply<T>>;

export interface Answer<T> {
  /** The last answer. It stays while the next is sought, and if that fails, so that nothing flickers. */
  value?: T;
  /** The answer to the question as it now stands, once there is one. */
  current?: T;
  busy: boolean;
  stage?: Stage;
  failure?: string;
  cancelled?: boolean;
  cancel(): void;
  retry(): void;
  forget(): void;
}

interface Ended<T> extends Pick<Answer<T>, "value" | "current" | "failure" | "cancelled"> {
  question?: object;
}

/**
 * Awaits `ask`, if there is one, and again whenever the inputs change. Another `topic` cancels the work on the last.
 * Another `detail` waits for its end, so a dragged slider queues no work. `ended` says that an answer is unwanted.
 */
export function useAnswer<T>(
  ask: ((run: Run, ended: AbortSignal) => Promise<T>) | undefined,
  topic: unknown[],
  detail: unknown[] = [],
): Answer<T> {
  const subject = useMemo(() => ({}), [!ask, ...topic]);
  const question = useMemo(() => ({}), [subject, ...detail]);
  const [ended, setEnded] = useState<Ended<T>>({});
  const [stage, setStage] = useState<Stage>();
  const running = useRef<AbortController | undefined>(undefined);
  const settled = ended.question === question;

  function stop(): void {
    running.current?.abort();
    running.current = undefined;
    setStage(undefined);
  }

  function end(how: Ended<T>): void {
    running.current = undefined;
    setStage(undefined);
    setEnded(({ value }) => ({ value, question, ...how }));
  }

  useLayoutEffect(() => stop, [subject]);
  useLayoutEffect(() => {
    if (!ask || settled || running.current) return;
    running.current = new AbortController();
    const { signal } = running.current;
    const run: Run = async (request) => {
      signal.throwIfAborted();
      const call = request({ progress: ({ body }) => signal.aborted || setStage(body) });
      signal.addEventListener("abort", call.cancel);
      return call.result;
    };
    ask(run, signal).then(
      (value) => signal.aborted || end({ value, current: value }),
      (error) => signal.aborted || end({ failure: sentence(error) }),
    );
  }, [question, ended]);

  return {
    ...(settled && ended),
    value: ended.value,
    busy: !!ask && !settled,
    stage,
    cancel() {
      stop();
      end({ cancelled: true });
    },
    forget: () => setEnded({}),
    retry: () => setEnded(({ value }) => ({ value })),
  };
}
