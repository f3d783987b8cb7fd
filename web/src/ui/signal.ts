import { type Signal, useDerived } from "./signals";

export const useSignal = <T, Part>(signal: Signal<T>, select: (value: T) => Part): Part =>
  useDerived(() => select(signal.value), [select]);
