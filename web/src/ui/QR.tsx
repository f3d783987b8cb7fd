import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "./controls";
import { download } from "./download";
import { Notice } from "./parts";
import { useAnswer } from "./useAnswer";

interface Props {
  text: string;
  /** Asks a Go module for an SVG path of the dark modules, in a square of `size` units. */
  encode(text: string): Promise<{ size: number; path: string }>;
  /** Offers to save the code under this name. */
  saveAs?: string;
}

/** A link as a QR code, dark on white in either theme, since some readers take no other. `--qr-size` sets its width. */
export function QR({ text, encode, saveAs }: Props): JSX.Element | null {
  const { value, failure } = useAnswer(() => encode(text), [text]);
  const picture = useRef<SVGSVGElement>(null);
  if (failure) return <Notice>{failure}</Notice>;
  if (!value) return null;
  const { size, path } = value;
  const source = (): string => new XMLSerializer().serializeToString(picture.current as Node);
  return (
    <div class="qr">
      <svg ref={picture} role="img" aria-label="QR code of the link" viewBox={`0 0 ${size} ${size}`}>
        <rect width={size} height={size} fill="#fff" />
        <path d={path} fill="#000" shape-rendering="crispEdges" />
      </svg>
      {saveAs && (
        <Button icon="download" onClick={() => download(saveAs, source())}>
          Save the code
        </Button>
      )}
    </div>
  );
}
