import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A value that changes too often, or too far from its readers, to be passed down as a property. */
export class Signal<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    if (value === this.value) return;
    this.value = value;
    for (const listener of this.listeners) listener();
  }

  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

/** A part of a signal's value. The component is drawn again only when that part changes. */
export function useSignal<T, Part>(signal: Signal<T>, select: (value: T) => Part): Part {
  const [, redraw] = useState({});
  const part = select(signal.value);
  const drawn = useRef({ select, part });
  drawn.current = { select, part };
  useLayoutEffect(() => {
    const check = (): void => {
      if (!Object.is(drawn.current.select(signal.value), drawn.current.part)) redraw({});
    };
    check();
    return signal.listen(check);
  }, [signal]);
  return part;
}
