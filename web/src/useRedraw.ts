import { useRef, useState } from "preact/hooks";

const REDRAW_MS = 60;

/** Returns a function that redraws the component soon, however often it is called meanwhile. */
export function useRedraw(): () => void {
  const [, redraw] = useState({});
  const timer = useRef(0);
  return () => {
    timer.current ||= window.setTimeout(() => {
      timer.current = 0;
      redraw({});
    }, REDRAW_MS);
  };
}
