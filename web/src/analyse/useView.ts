// The view, and its copies in the address and in the browser's storage.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { Peer } from "../protocol/peer";
import type { View } from "../protocol/view";
import { useFragment } from "../share/address";
import { decodeLink, encodeLink } from "../share/link";
import { sentence } from "../ui/format";
import { storedView, storeView } from "./store";
import type { Workspace } from "./workspace";

/** A gesture reaches the address once it has rested for so long. Safari limits how often a page may write there. */
const REST_MS = 200;
/** Typing and sliding make one step for Back, unless they pause for longer. */
const PAUSE_MS = 1500;
const SLIDING = ["filter", "metric_filter", "smoothing"];

export interface Viewing {
  view: View;
  /** A field that is set to nothing goes back to its default. Back undoes a change, unless it `continues` the last. */
  change(patch: View, continues?: boolean): void;
  /** Makes the change if the core accepts it, and otherwise throws the reason. */
  attempt(patch: View): Promise<void>;
  replace(view: View): void;
}

interface Resting {
  replaces: boolean;
  timer: number;
}

/** What the callbacks need to be current. */
interface Live {
  view: View;
  core?: Peer;
  /** Which fields the last change set, and when. */
  fields: string;
  at: number;
  /** How often the address has brought a view. */
  reads: number;
  resting?: Resting;
  queue: Promise<void>;
}

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

export const parseView = async (core: Peer, data: Uint8Array<ArrayBuffer>): Promise<View> =>
  (await core.request("view", {}, { data }).result).body;

/** The view as the core would write it, with no defaults. */
export const checkView = (core: Peer, view: View): Promise<View> => parseView(core, utf8(JSON.stringify(view)));

/** `core` is absent until it is known where the work runs, and `ready` is set once the address has been read. */
export function useView(workspace: Workspace, core: Peer | undefined): Viewing & { ready: boolean } {
  const { shared } = workspace;
  const first = shared?.view ?? {};
  const [view, setView] = useState<View>();
  const [address, setAddress] = useState({ text: "" });
  const live = useRef<Live>({ view: first, fields: "", at: 0, reads: 0, queue: Promise.resolve() }).current;
  live.core = core;
  const write = useFragment(shared?.place ?? "analyse", (text) => {
    live.reads++; // what was on its way to the address is out of date
    live.fields = "";
    setAddress({ text });
  });

  function show(next: View): void {
    live.view = next;
    setView(next);
  }

  function record(next: View, replaces: boolean): void {
    const { core, reads } = live;
    live.queue = live.queue
      .then(async () => {
        if (!core) return;
        const clean = await checkView(core, next);
        const json = JSON.stringify(clean);
        const isFirst = JSON.stringify({ ...clean, version: 0 }) === JSON.stringify({ ...first, version: 0 });
        const text = isFirst ? "" : await encodeLink(core, "view", utf8(json));
        if (reads !== live.reads) return;
        if (!shared && core === workspace.worker) await storeView(json).catch(() => {}); // the address holds it too
        write(text, replaces);
      })
      .catch(() => {}); // the requests that draw this view report what is wrong with it
  }

  /** Takes back the change that was waiting to be recorded. */
  function interrupt(): Resting | undefined {
    const { resting } = live;
    clearTimeout(resting?.timer);
    live.resting = undefined;
    return resting;
  }

  function commit(next: View, continues: boolean, rests: boolean): void {
    const before = interrupt();
    if (before && !continues) record(live.view, before.replaces);
    const replaces = continues && (before?.replaces ?? true);
    show(next);
    if (!rests) record(next, replaces);
    else live.resting = { replaces, timer: window.setTimeout(() => interrupt() && record(next, replaces), REST_MS) };
  }

  useEffect(() => {
    if (!core) return undefined;
    let wanted = true;
    interrupt();
    async function read(core: Peer): Promise<void> {
      const restores = !view && !shared && core === workspace.worker;
      const stored = async (): Promise<View> => {
        const json = restores && (await storedView().catch(() => undefined));
        return json ? parseView(core, utf8(json)) : live.view;
      };
      try {
        const { text } = address;
        const next = text
          ? await parseView(core, (await decodeLink(core, text, "view")).payload)
          : view
            ? first
            : await stored();
        if (!wanted) return;
        show(next);
        if (next !== first) record(next, true);
      } catch (error) {
        if (!wanted) return;
        workspace.say(`The view in the address cannot be opened. ${sentence(error)}`);
        show(await stored().catch(() => first));
      }
    }
    void read(core);
    return () => {
      wanted = false;
    };
  }, [address, !core]);

  const change = useCallback<Viewing["change"]>((patch, continues) => {
    const [fields, at] = [Object.keys(patch), performance.now()];
    const slides = fields.some((field) => SLIDING.includes(field));
    const again = slides && fields.join() === live.fields && at - live.at < PAUSE_MS;
    Object.assign(live, { fields: fields.join(), at });
    commit({ ...live.view, ...patch }, continues ?? again, slides || "zoom" in patch);
  }, []);

  const attempts = useRef(0);
  const attempt = useCallback<Viewing["attempt"]>(async (patch) => {
    const turn = ++attempts.current;
    await checkView(live.core as Peer, { ...live.view, ...patch });
    // Of two attempts on the filter, the later wins whichever is answered first.
    if (turn === attempts.current || !("filter" in patch)) change(patch);
  }, []);

  const replace = useCallback((next: View) => commit(next, false, false), []);
  return { view: view ?? live.view, ready: !!view, change, attempt, replace };
}
