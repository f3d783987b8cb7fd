import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Call, Reply } from "../protocol/peer";
import type { Stage } from "../protocol/view";
import { sentence } from "../ui/format";

/** Another topic cancels the work on the last. Another detail waits for its end, so a dragged slider queues no work. */
export interface Question {
  topic: string;
  detail: string;
}

/** Runs a request so that its progress is shown and it can be cancelled. */
export type Run = <T>(request: (options: { progress(reply: Reply<Stage>): void }) => Call<T>) => Promise<Reply<T>>;

export interface Answer<T> {
  /** The last answer. It stays while the next is sought, and if that fails. */
  value?: T;
  busy: boolean;
  stage?: Stage;
  failure?: string;
  cancelled?: boolean;
  cancel(): void;
  retry(): void;
  forget(): void;
}

type Ended<T> = Pick<Answer<T>, "value" | "failure" | "cancelled"> & Partial<Question>;

export function useAnswer<T>(question: Question | undefined, ask: (run: Run) => Promise<T>): Answer<T> {
  const [ended, setEnded] = useState<Ended<T>>({});
  const [stage, setStage] = useState<Stage>();
  const running = useRef<{ topic: string; control: AbortController } | undefined>(undefined);
  const settled = question?.topic === ended.topic && question?.detail === ended.detail;

  async function start(asked: Question): Promise<void> {
    const control = new AbortController();
    const { signal } = control;
    running.current = { topic: asked.topic, control };
    const run: Run = async (request) => {
      signal.throwIfAborted();
      const call = request({ progress: ({ body }) => signal.aborted || setStage(body) });
      signal.onabort = call.cancel;
      return call.result;
    };
    const outcome: Ended<T> = await ask(run).then(
      (value) => ({ value }),
      (error) => ({ failure: sentence(error) }),
    );
    if (!signal.aborted) end({ ...asked, ...outcome });
  }

  function end(how: Ended<T>): void {
    running.current = undefined;
    setStage(undefined);
    setEnded(({ value }) => ({ value, ...how }));
  }

  useLayoutEffect(() => {
    if (running.current && running.current.topic !== question?.topic) {
      running.current.control.abort();
      running.current = undefined;
      setStage(undefined);
    }
    if (question && !settled && !running.current) void start(question);
  }, [question?.topic, question?.detail, ended]);
  useLayoutEffect(() => () => running.current?.control.abort(), []);

  return {
    value: ended.value,
    busy: !!question && !settled,
    stage,
    failure: settled ? ended.failure : undefined,
    cancelled: settled && ended.cancelled,
    cancel() {
      running.current?.control.abort();
      end({ ...question, cancelled: true });
    },
    forget: () => setEnded({}),
    retry: () => setEnded(({ value }) => ({ value })),
  };
}
