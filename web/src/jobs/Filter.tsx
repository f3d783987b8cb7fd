import type { JSX } from "preact";
import { useState } from "preact/hooks";

/** A field for a regular expression, and the test of a name. An unfinished pattern keeps the last test. */
export function useFilter(): { field: JSX.Element; passes(name: string): boolean } {
  const [pattern, setPattern] = useState(/(?:)/);
  const [text, setText] = useState("");
  function type(typed: string): void {
    setText(typed);
    try {
      setPattern(new RegExp(typed, "i"));
    } catch {
      // still being typed
    }
  }
  const field = (
    <input
      type="search"
      class="name-filter"
      aria-label="Filter checkpoints"
      placeholder="Filter by pattern"
      spellcheck={false}
      value={text}
      onInput={({ currentTarget }) => type(currentTarget.value)}
    />
  );
  return { field, passes: (name) => pattern.test(name) };
}
