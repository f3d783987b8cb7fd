import { useEffect, useRef, useState } from "preact/hooks";

/** Takes files that are dropped anywhere on the page, and returns whether some are held over it. */
export function useDrop(onDrop: (transfer: DataTransfer) => void): boolean {
  const [over, setOver] = useState(false);
  const handler = useRef(onDrop);
  handler.current = onDrop;

  useEffect(() => {
    let depth = 0; // entering a child comes before leaving its parent
    const listen = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser would leave the page to show the file
      if (event.type === "dragenter") depth++;
      if (event.type === "dragleave") depth--;
      if (event.type === "drop") {
        depth = 0;
        handler.current(event.dataTransfer);
      }
      setOver(depth > 0);
    };
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listen, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return over;
}
