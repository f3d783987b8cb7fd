import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Button } from "../ui/controls";

/** Whether the page is in projector mode, which `?projector` in its address keeps. */
export function useProjector(): [boolean, (on: boolean) => void] {
  const [on, set] = useState(new URLSearchParams(location.search).has("projector"));
  useLayoutEffect(() => {
    document.documentElement.classList.toggle("projector", on);
    return () => document.documentElement.classList.remove("projector");
  }, [on]);
  function change(on: boolean): void {
    history.replaceState(history.state, "", location.pathname + (on ? "?projector" : "") + location.hash);
    if (!on && document.fullscreenElement) void document.exitFullscreen();
    set(on);
  }
  return [on, change];
}

export function ProjectorButton({ on, onChange }: { on: boolean; onChange(on: boolean): void }): JSX.Element {
  return (
    <Button
      look="quiet"
      icon={on ? "close" : "projector"}
      label={on ? "Leave projector mode" : undefined}
      onClick={() => onChange(!on)}
    >
      {!on && "Projector"}
    </Button>
  );
}
