import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** An element's size and that of its text, in pixels. All are 0 until it has been laid out. */
export interface Size {
  width: number;
  height: number;
  em: number;
}

export function useSize(): [RefObject<HTMLDivElement | null>, Size] {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0, em: 0 });
  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    const measure = (): void => {
      const em = Number.parseFloat(getComputedStyle(element).fontSize);
      setSize({ width: element.clientWidth, height: element.clientHeight, em });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [box, size];
}

interface Props {
  box: number[];
  label: string;
  /** The size, in the drawing's units, that its text should not pass. A projector's text passes it, or is left out where it would by far. */
  largestText?: number;
  /** For a drawing that takes input. */
  input?: JSX.IntrinsicElements["svg"];
  children: ComponentChildren;
}

/** A drawing that fills the free space, while its text keeps the size of the page's. */
export function SceneBox({ box, label, largestText = 24, input, children }: Props): JSX.Element {
  const [frame, { width, height, em }] = useSize();
  const [, , across = 1, down = 1] = box;
  const text = em / Math.min(width / across, height / down) || 0;
  return (
    <div
      ref={frame}
      class={text > 1.55 * largestText ? "scene-box cramped" : "scene-box"}
      style={{ "--shape": across / down }}
    >
      <svg
        class="scene"
        viewBox={box.join(" ")}
        role="img"
        aria-label={label}
        style={{ "--text-size": `${text}px`, "--largest-text": `${largestText}px` }}
        {...input}
      >
        {children}
      </svg>
    </div>
  );
}
