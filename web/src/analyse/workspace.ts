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
import { merged, topOf } from "./files";
import { storedFiles, storeFiles } from "./store";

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
  /** Files are being copied into the browser's storage. */
  storing?: boolean;
  notice?: string;
}

export const sourceOf = ({ restoring, asking, local, served, prefersLocal }: State): Source | undefined => {
  if (prefersLocal && local) return local;
  return restoring || asking ? undefined : (served ?? local);
};

/** A browser that forbids storage holds nothing. The first attempt to store says so. */
const inStore = (say?: (text: string) => void): ReturnType<typeof storedFiles> =>
  storedFiles().catch((error) => {
    if (error instanceof Newer) say?.(error.message);
    return { files: [], unfinished: false };
  });

export class Workspace {
  readonly state: Signal<State>;
  readonly worker = new WorkerPeer("analysis");
  /** Given a file that was dropped alone, and says whether it was a saved view. */
  takesView: (file: File) => Promise<boolean> = async () => false;

  /** The last files that were read to the end, to which a cancelled or failed reading goes back. */
  private kept: Source | undefined;
  private readonly stored = new Map<string, Blob>();
  private storing = Promise.resolve();
  private adding: Promise<void>;
  private sources = 0;
  private cancels = 0;

  constructor(
    readonly server?: ServerPeer,
    readonly shared?: Shared,
  ) {
    this.state = signal<State>({ restoring: true, asking: server?.connection.state === "connecting" });
    this.adding = this.restore();
  }

  private set(change: Partial<State>): void {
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
    const { files, unfinished } = this.shared
      ? { files: this.shared.files, unfinished: false }
      : await inStore((text) => this.say(text));
    if (unfinished) this.say("Not all of the files that were added last could be stored. Drop them again.");
    for (const { path, file } of files) this.stored.set(path, file);
    this.kept = this.sourceOver(files);
    this.set({ restoring: false, local: this.kept });
  }

  /** Follows the server's folders, if it has any, until `signal` is aborted. */
  async follow(decimal: string | undefined, signal: AbortSignal): Promise<void> {
    const { server } = this;
    if (!server || server.connection.state === "none") return;
    if (server.connection.state === "connecting") await server.nextChange(signal);
    if (server.connection.state !== "connected") this.set({ asking: false });
    const progress = ({ body }: { body: Stage }): void => void (this.state.value.asking && this.set({ stage: body }));
    try {
      // A server that was restarted counts its editions afresh.
      await server.persist(signal, async () => {
        for (let edition = 0; !signal.aborted; ) {
          const call = server.request("follow", { edition, decimal }, { progress });
          signal.onabort = call.cancel;
          const { body } = await call.result;
          const { source: name, names: folders } = body;
          const served = name ? { peer: server, id: () => name, name, edition: ++this.sources, folders } : undefined;
          this.set({ served, ...(this.state.value.asking && { asking: false, stage: undefined }) });
          if (!served) return;
          edition = body.edition;
        }
      });
    } catch (error) {
      const notice = `The server's logs cannot be read. ${sentence(error)}`;
      if (!signal.aborted) this.set({ asking: false, stage: undefined, notice });
    }
  }

  /** Adds files to those that are open. */
  open(listing: Promise<DroppedFile[]>): void {
    const cancels = this.cancels;
    listing.catch(() => {}); // it is awaited in its turn
    this.set({ notice: undefined, stage: { stage: "listing the files", done: 0, total: 0 } });
    this.adding = this.adding.then(async () => {
      try {
        const added = await listing;
        if (added.length === 0) throw new Error("That drop holds no files.");
        if (added.length === 1 && (await this.takesView(added[0]?.file as File))) return;
        const files = await merged(await this.lasting(), added);
        if (cancels === this.cancels) this.set({ local: this.sourceOver(files), prefersLocal: true });
      } catch (error) {
        this.say(sentence(error));
      } finally {
        this.set({ stage: undefined });
      }
    });
  }

  /** The sample makes way for the first files that are added. */
  openSample(): void {
    const fetched = async (): Promise<DroppedFile[]> => [
      { path: SAMPLE, file: new File([await (await asset("sample.zip")).blob()], SAMPLE) },
    ];
    this.open(fetched());
  }

  /** The user's open files, as stored copies where there are some: an original that has grown cannot be read again. */
  private async lasting(): Promise<DroppedFile[]> {
    await this.storing;
    const copies = new Map((await inStore()).files.map(({ path, file }) => [path, file]));
    return (this.state.value.local?.files ?? [])
      .filter(({ path }) => path !== SAMPLE)
      .map(({ path, file }) => {
        const copy = this.stored.get(path) === file && copies.get(path);
        if (copy) this.stored.set(path, copy);
        return { path, file: copy || file };
      });
  }

  /** Closes a file or folder that was added or, without a name, all of them. */
  async remove(top?: string): Promise<void> {
    const files = top === undefined ? [] : (await this.lasting()).filter((one) => topOf(one) !== top);
    this.kept = this.sourceOver(files);
    this.set({ local: this.kept, notice: undefined });
    if (files.length === 0) this.worker.close();
    this.store(files);
  }

  prefer(local: boolean): void {
    this.set({ prefersLocal: local });
  }

  /** Goes back to the files that were open before the last were added, and returns whether those were others. */
  undo(): boolean {
    this.cancels++;
    const others = this.state.value.local !== this.kept;
    this.set({ local: this.kept, stage: undefined });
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
    this.store(source.files.filter(({ path, file }) => file.size <= MAX_UNUSED_BYTES || !unused.has(path)));
  }

  private store(files: DroppedFile[]): void {
    this.set({ storing: true });
    const turn: Promise<void> = this.storing.then(async () => {
      const paths = new Set(files.map(({ path }) => path));
      const added = files.filter(({ path, file }) => this.stored.get(path) !== file);
      const removed = [...this.stored.keys()].filter((path) => !paths.has(path));
      try {
        const stored = await storeFiles(added, removed);
        for (const path of removed) this.stored.delete(path);
        for (const { path, file } of added) if (stored.has(path)) this.stored.set(path, file);
        const lost = added.length - stored.size;
        if (lost > 0)
          this.say(
            `${plural(lost, "file")} changed before a copy was kept. To follow logs that grow, use rollscope serve PATH.`,
          );
      } catch {
        this.say("This browser cannot store the files, so a reload will close them. They still work until then.");
      }
      if (turn === this.storing) this.set({ storing: false });
    });
    this.storing = turn;
  }
}
