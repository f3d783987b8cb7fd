import type { JSX } from "preact";

export function Waiting({ children }: { children: string }): JSX.Element {
  return (
    <div class="meter" role="status">
      <progress aria-label={children} />
      <p class="hint">{children}</p>
    </div>
  );
}
