import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Peer } from "../protocol/peer";
import type { QRCode } from "./link";

/** A link as a QR code, dark on white in either theme, since some readers take no other. */
export function QR({ core, text }: { core: Peer; text: string }): JSX.Element | null {
  const [drawn, setDrawn] = useState<{ text: string; code?: QRCode; refusal?: string }>();
  useEffect(() => {
    core.request("qr", { text }).result.then(
      ({ body }) => setDrawn({ text, code: body }),
      (error: Error) => setDrawn({ text, refusal: error.message }),
    );
  }, [core, text]);
  if (drawn?.text !== text) return null;
  if (!drawn.code) return <p class="hint">{drawn.refusal}</p>;
  const { size, path } = drawn.code;
  return (
    <svg class="qr" role="img" aria-label="QR code of the link" viewBox={`0 0 ${size} ${size}`}>
      <rect width={size} height={size} fill="#fff" />
      <path d={path} fill="#000" shape-rendering="crispEdges" />
    </svg>
  );
}
