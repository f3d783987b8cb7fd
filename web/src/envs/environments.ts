// The environments that this browser or its server can play, and their keyword arguments.
import { MIMIC_ENV } from "../policy";
import type { Summary } from "../protocol/go/envs";
import type { EnvIDsResult, EnvRequest } from "../protocol/go/protocol";
import { isOffered, offeredEnvs } from "../protocol/offered";
import type { Peer } from "../protocol/peer";
import { isFlat } from "../scenes/scenes";
import { useAnswer } from "../ui/useAnswer";

declare module "../protocol/messages" {
  interface Requests {
    env_ids: Exchange<Empty, EnvIDsResult>;
    env: Exchange<EnvRequest, Summary>;
  }
}

/** As for gymnasium.make. */
export type EnvArgs = Record<string, unknown>;

export const isRobotEnv = (id?: string): boolean => !!id && id !== MIMIC_ENV && !isFlat(id) && !isOffered(id);

/** A robot's episode costs some thousand times a cart's. */
export const ROBOT_EPISODES = 100;

/** Those that need nothing but their ID. Whatever is then asked of the peer reports it if that fails. */
export function useEnvIDs(peer: Peer, needed = true): string[] {
  const list = async (): Promise<string[]> => (await peer.request("env_ids", {}).result).body.ids;
  return useAnswer(needed ? list : undefined, [offeredEnvs.value]).value?.filter((id) => id !== MIMIC_ENV) ?? [];
}

/** The choices for a list of them, with the server's own apart. */
export const envOptions = (ids: string[]): { value: string; label: string; group?: string }[] => [
  ...ids.filter((id) => !isOffered(id)).map((id) => ({ value: id, label: id })),
  ...ids.filter(isOffered).map((id) => ({ value: id, label: id, group: "On the server, in Python" })),
];

/** The keywords of an environment, with their defaults. */
export function useKeywords(peer: Peer, id: string | undefined): EnvArgs | undefined {
  const describe = async (): Promise<EnvArgs> => (await peer.request("env", { id }).result).body.keywords;
  return useAnswer(id ? describe : undefined, [id]).current;
}

export const showArg = (value: unknown): string =>
  Array.isArray(value) ? value.join(", ") : value === null || value === undefined ? "" : String(value);

/** The core reads numbers and lists from text, and says what is wrong with them. Only a keyword of no set type needs a guess. */
export function readArg(text: string, usual: unknown): unknown {
  if (typeof usual === "boolean") return text === "true";
  return usual === null && /^\d+$/.test(text) ? Number(text) : text;
}
