// Preact's signals. Import them from here.
import { computed } from "@preact/signals";
import { Component } from "preact";
import { useMemo } from "preact/hooks";

export { batch, computed, effect, type ReadonlySignal, type Signal, signal, useSignal } from "@preact/signals";

// The library would skip any component whose props are the same objects, but runs and sessions change in place.
Component.prototype.shouldComponentUpdate = () => true;

/** Something derived from signals and from `inputs`. The component is drawn again only when the outcome changes. */
export const useDerived = <T>(derive: () => T, inputs: unknown[]): T => useMemo(() => computed(derive), inputs).value;
