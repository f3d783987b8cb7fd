import type { Call, Reply } from "./peer";

/** A request that can be made again of another peer, unseen by its caller, for as long as it has had no answer of any kind. */
export class MovableCall<Result, Progress> implements Call<Result> {
  readonly result: Promise<Reply<Result>>;
  private call: Call<Result> | undefined;
  /** What the caller has sent since, until the first progress settles where the request is. */
  private sent: ((call: Call<Result>) => void)[] | undefined = [];
  private settle: (outcome: Promise<Reply<Result>>) => void = () => {};

  /** `ask` makes the request of whichever peer is now the right one. */
  constructor(
    private readonly ask: (progress: (reply: Reply<Progress>) => void) => Call<Result>,
    private readonly progress?: (reply: Reply<Progress>) => void,
  ) {
    this.result = new Promise((resolve) => {
      this.settle = resolve;
    });
    this.move();
  }

  readonly step: Call<Result>["step"] = (body) => this.send((call) => call.step(body));

  readonly cancel = (): void => this.send((call) => call.cancel());

  /** Returns whether it could. */
  move(): boolean {
    if (!this.sent) return false;
    this.call?.cancel();
    const call = this.ask((reply) => {
      if (call !== this.call) return;
      this.sent = undefined;
      this.progress?.(reply);
    });
    this.call = call;
    const ended = (): unknown => call === this.call && this.settle(call.result);
    call.result.then(ended, ended);
    for (const again of this.sent) again(call);
    return true;
  }

  private send(message: (call: Call<Result>) => void): void {
    this.sent?.push(message);
    if (this.call) message(this.call);
  }
}
