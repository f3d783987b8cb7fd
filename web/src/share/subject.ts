import { type ComponentChildren, createContext } from "preact";
import type { Bytes } from "../protocol/frames";
import type { Peer } from "../protocol/peer";
import { WorkerPeer } from "../protocol/worker";
import type { Kind } from "./link";

export interface Packed {
  payload: Bytes;
  /** Says in a sentence what was left out. */
  reduced?: string;
}

/** Something to share. */
export interface Subject {
  kind: Kind;
  /** Names the file, and the short link in its owner's list. */
  title: string;
  /** What a reader gets, as the object of a sentence. */
  holds: string;
  /** Whether `pack` can trade detail for length. */
  reducible?: boolean;
  /** Names what the sender may add to a whole payload. */
  more?: string;
  /** The page's files that a reader needs beside the core. */
  assets?: string[];
  /** Returns the whole payload or, given the room in characters, one reduced towards that. */
  pack(how: { room?: number; more?: boolean }): Promise<Packed>;
}

/** For the two ways that share a whole payload. The children ask whether to add more. */
export interface WholeProps {
  subject: Subject;
  more: boolean;
  children: ComponentChildren;
}

/** Seals and opens shares, apart from the workers that may be busy with the user's own work. */
export const core = new WorkerPeer("sharing");

/** The server, while it is connected. */
export const ShareServer = createContext<Peer | undefined>(undefined);
