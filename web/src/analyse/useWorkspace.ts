import { useEffect, useMemo } from "preact/hooks";
import type { ServerPeer } from "../protocol/server";
import { type Shared, Workspace } from "./workspace";

/** The logs that an Analyse view shows: the user's own or, if `shared` is given, those that someone sent. */
export function useWorkspace(server?: ServerPeer, shared?: Shared): Workspace {
  const workspace = useMemo(() => new Workspace(server, shared), [server, shared?.files]);
  useEffect(() => () => workspace.dispose(), [workspace]);
  return workspace;
}
