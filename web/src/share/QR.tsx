import type { JSX } from "preact";
import type { Peer } from "../protocol/peer";
import { useResult } from "../ui/useResult";

/** A link as a QR code, dark on white in either theme, since some readers take no other. */
export function QR({ core, text }: { core: Peer; text: string }): JSX.Element | null {
  const { value, failure } = useResult(() => core.request("qr", { text }).result, [core, text]);
  if (!value) return failure ? <p class="hint">{failure}</p> : null;
  const { size, path } = value.body;
  return (
    <svg class="qr" role="img" aria-label="QR code of the link" viewBox={`0 0 ${size} ${size}`}>
      <rect width={size} height={size} fill="#fff" />
      <path d={path} fill="#000" shape-rendering="crispEdges" />
    </svg>
  );
}
