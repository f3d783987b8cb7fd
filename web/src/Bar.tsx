import type { ComponentChildren, JSX } from "preact";
import { Button } from "./ui/controls";
import { nextTheme, useTheme } from "./ui/theme";

const icon = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

export function Bar({ children, status }: { children?: ComponentChildren; status?: ComponentChildren }): JSX.Element {
  const { theme } = useTheme();
  return (
    <header class="bar">
      <h1 class="brand">
        <img src={icon} alt="" width={24} height={24} />
        Rollscope
      </h1>
      {children}
      <div class="bar-end">
        {status}
        <Button look="quiet" icon={theme} label={`Theme: ${theme}`} onClick={nextTheme} />
      </div>
    </header>
  );
}
