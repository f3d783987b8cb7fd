// The logs that are open: files in this browser, or the folders that the server follows.
import type { DroppedFile } from "../../worker/messages";
import { Newer } from "../database";
import { asset } from "../protocol/assets";
import type { Peer } from "../protocol/peer";
import type { ServerPeer } from "../protocol/server";
import type { RunList, Stage, View } from "../protocol/view";
import { WorkerPeer } from "../protocol/worker";
import { plural, sentence } from "../ui/format";
import { type Signal, signal } from "../ui/signals";
import { Copies } from "./copies";
import { merged, topOf } from "./files";
import { followServed } from "./served";
import { isUnfinished } from "./store";

const SAMPLE = "rollscope-sample.zip";
/** A file that gave nothing is stored only up to this size, which leaves out checkpoints and videos. */
const MAX_UNUSED_BYTES = 1e6;

/** Logs that someone else sent. They are not stored, and nothing can be added to them. */
export interface Shared {
  place: string;
  files: DroppedFile[];
  view: View;
}

export interface Source {
  peer: Peer;
  /** The id by which requests name it. */
  id(): string;
  /** Differs for other logs, while `edition` counts the times that the same ones have grown. */
  name: string;
  edition: number;
  /** Absent for the server's logs. */
  files?: DroppedFile[];
}

export interface State {
  /** It is not yet known whether there are stored files, or whether the server has logs. */
  restoring: boolean;
  asking: boolean;
  local?: Source;
  served?: Source & { folders: string[] };
  prefersLocal?: boolean;
  /** Work other than listing and drawing the runs. */
  stage?: Stage;
  cancelStage?(): void;
  /** How many changes are on their way into the browser's storage. */
  storing: number;
  notice?: string;
  /** Says which files were closed last, and holds what `reopen` goes back to. */
  closed?: { text: string; files: DroppedFile[]; view?: View };
}

export const sourceOf = ({ restoring, asking, local, served, prefersLocal }: State): Source | undefined => {
  if (prefersLocal && local) return local;
  return restoring || asking ? undefined : (served ?? local);
};

/** A reload shows the logs that its tab showed, while a new tab starts on the server's. */
const PREFERS_LOCAL = "rollscope.prefersLocal";

function tabPrefersLocal(choice?: boolean): boolean {
  try {
    if (choice !== undefined) sessionStorage.setItem(PREFERS_LOCAL, String(choice));
    return sessionStorage.getItem(PREFERS_LOCAL) === "true";
  } catch {
    return false; // storage is forbidden, so no files outlast a reload either
  }
}

export class Workspace {
  readonly state: Signal<State>;
  readonly worker = new WorkerPeer("analysis");
  /** Given a file that was dropped alone, and says whether it was a saved view. */
  takesView: (file: File) => Promise<boolean> = async () => false;

  /** The last files that were read to the end, to which a cancelled or failed reading goes back. */
  private kept: Source | undefined;
  /** The paths of the files that gave nothing. */
  private unused = new Set<string>();
  /** Absent for shared logs. */
  private readonly copies: Copies | undefined;
  private queue = Promise.resolve();
  private sources = 0;
  private cancels = 0;

  constructor(
    readonly server?: ServerPeer,
    readonly shared?: Shared,
  ) {
    this.state = signal<State>({ restoring: true, storing: 0, asking: server?.connection.state === "connecting" });
    this.copies = shared ? undefined : new Copies(() => this.inTurn(() => this.catchUp()));
    this.inTurn(() => this.restore());
  }

  dispose(): void {
    this.worker.close();
    this.copies?.close();
  }

  /** Changes to the files are made one at a time. */
  private inTurn(work: () => Promise<void>): void {
    this.queue = this.queue.then(work).catch((error) => this.say(sentence(error)));
  }

  private set(change: Partial<State>): void {
    if (!this.shared && change.prefersLocal !== undefined) tabPrefersLocal(change.prefersLocal);
    this.state.value = { ...this.state.value, ...change };
  }

  say(notice?: string): void {
    this.set({ notice });
  }

  /** Shows the progress of other work on the logs or, with no stage, that it has ended. */
  progress(stage?: Stage, cancelStage?: () => void): void {
    this.set({ stage, cancelStage });
  }

  private sourceOver(files: DroppedFile[]): Source | undefined {
    if (files.length === 0) return undefined;
    return { peer: this.worker, id: () => this.worker.offer(files), name: String(++this.sources), edition: 0, files };
  }

  private async restore(): Promise<void> {
    this.kept = this.sourceOver(this.shared?.files ?? []);
    this.set({ local: this.kept });
    await this.catchUp();
    if (this.copies && (await isUnfinished().catch(() => false))) {
      this.say("Not all of the files that were added last could be stored. Drop them again.");
    }
    this.set({ restoring: false, prefersLocal: !this.shared && tabPrefersLocal() });
  }

  /** Takes in what is stored and not yet open here. Where storage is forbidden, the first attempt to store says so. */
  private async catchUp(): Promise<void> {
    const change = await this.copies
      ?.changes()
      .catch((error) => void (error instanceof Newer && this.say(error.message)));
    if (!change) return;
    const { local } = this.state.value;
    const beingRead = local !== this.kept && local?.files;
    this.kept = this.sourceOver(change(this.kept?.files ?? []));
    this.set({ local: beingRead ? this.sourceOver(change(beingRead)) : this.kept, closed: undefined });
  }

  /** Follows the server's folders, if it has any, until `signal` is aborted. */
  async follow(decimal: string | undefined, signal: AbortSignal): Promise<void> {
    const { server } = this;
    if (!server || server.connection.state === "none") return;
    if (server.connection.state === "connecting") await server.nextChange(signal);
    if (server.connection.state !== "connected") this.set({ asking: false });
    const answered = (): Partial<State> => (this.state.value.asking ? { asking: false, stage: undefined } : {});
    await followServed(server, decimal, signal, {
      progress: (stage) => void (this.state.value.asking && this.set({ stage })),
      edition: ({ source: name, names: folders }) => {
        const served = name ? { peer: server, id: () => name, name, edition: ++this.sources, folders } : undefined;
        this.set({ served, ...answered() });
      },
      failed: (error) => this.set({ notice: `The server's logs cannot be read. ${sentence(error)}`, ...answered() }),
    });
  }

  /** Adds files to those that are open. */
  open(listing: Promise<DroppedFile[]>): void {
    const cancels = this.cancels;
    listing.catch(() => {}); // it is awaited in its turn
    this.set({ notice: undefined, closed: undefined, stage: { stage: "listing the files", done: 0, total: 0 } });
    this.inTurn(() => this.add(listing, cancels).finally(() => this.set({ stage: undefined })));
  }

  private async add(listing: Promise<DroppedFile[]>, cancels: number): Promise<void> {
    const added = await listing;
    if (added.length === 0) throw new Error("That drop holds no files.");
    if (added.length === 1 && (await this.takesView(added[0]?.file as File))) return;
    const before = (await this.lasting()).filter(({ path }) => path !== SAMPLE);
    const files = await merged(before, added);
    if (cancels !== this.cancels) return;
    const paths = new Set(files.map(({ path }) => path));
    const gone = before.filter(({ path }) => !paths.has(path));
    const text = `Closed ${plural(gone.length, "file")} that the dropped folder no longer holds.`;
    const closed = gone.length > 0 ? { text, files: [...files, ...gone] } : undefined;
    this.set({ local: this.sourceOver(files), prefersLocal: true, closed });
  }

  /** The sample makes way for the first files that are added. */
  openSample(): void {
    const fetched = async (): Promise<DroppedFile[]> => [
      { path: SAMPLE, file: new File([await (await asset("sample.zip")).blob()], SAMPLE) },
    ];
    this.open(fetched());
  }

  /** The open files, with what other tabs have done to them, in a form that can be read again. */
  private async lasting(): Promise<DroppedFile[]> {
    await this.catchUp();
    const files = this.state.value.local?.files ?? [];
    return this.copies?.lasting(files) ?? files;
  }

  /** Closes a file or folder that was added or, without a name, all of them. `view` comes back if they do. */
  remove(top?: string, view?: View): void {
    this.inTurn(async () => {
      const files = await this.lasting();
      this.kept = this.sourceOver(top === undefined ? [] : files.filter((one) => topOf(one) !== top));
      this.set({ local: this.kept, notice: undefined, closed: { text: `Closed ${top ?? "all logs"}.`, files, view } });
      if (!this.kept) this.worker.close();
      this.store();
    });
  }

  /** Opens again what was closed last. */
  reopen(): void {
    const { closed } = this.state.value;
    if (closed) this.set({ local: this.sourceOver(closed.files), prefersLocal: true, closed: undefined });
  }

  forgetClosed(): void {
    this.set({ closed: undefined });
  }

  prefer(local: boolean): void {
    this.set({ prefersLocal: local });
  }

  /** Goes back to the files that were open before the last were added, and returns whether those were others. */
  revert(): boolean {
    this.cancels++;
    const others = this.state.value.local !== this.kept;
    this.set({ local: this.kept, stage: undefined, ...(others && { closed: undefined }) });
    return others;
  }

  /** Takes note that a source has been read, and stores what is new in it. */
  read(source: Source, list: RunList): void {
    if (!source.files || source === this.kept || source !== this.state.value.local) return;
    const before = new Set(this.kept?.files?.map(({ path }) => path));
    const unused = new Set(
      list.import.files
        .filter(({ status, columns }) => status === "ignored" || (status === "skipped" && !columns?.length))
        .map(({ file }) => file),
    );
    const fresh = source.files.map(({ path }) => path).filter((path) => !before.has(path));
    if (list.runs.length > 0 && fresh.length > 0 && fresh.every((path) => unused.has(path))) {
      this.say("No training log was found in those files. The import report gives the reasons.");
    }
    this.kept = source;
    this.unused = unused;
    this.store();
  }

  private store(): void {
    this.set({ storing: this.state.value.storing + 1 });
    this.inTurn(async () => {
      const files = this.kept?.files ?? [];
      const useful = files.filter(({ path, file }) => file.size <= MAX_UNUSED_BYTES || !this.unused.has(path));
      try {
        const lost = await this.copies?.store(useful);
        if (lost) {
          this.say(
            `${plural(lost, "file")} changed before a copy was kept. To follow logs that grow, use rollscope serve PATH.`,
          );
        }
      } catch {
        this.say("This browser cannot store the files, so a reload will close them. They still work until then.");
      }
      this.set({ storing: this.state.value.storing - 1 });
    });
  }
}
