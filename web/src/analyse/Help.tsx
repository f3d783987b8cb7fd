import type { JSX } from "preact";
import { Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Table } from "../ui/Table";

const ways: [to: string, pointer: string, keys: string[]][] = [
  ["Filter the runs", "", ["/"]],
  ["Move through a list", "", ["↑", "↓"]],
  ["Tick a range of runs", "Shift and click", ["Shift Space"]],
  ["Move the crosshair", "Point", ["←", "→"]],
  ["Go to another line", "Point", ["↑", "↓"]],
  ["Pin the values", "Click or tap", ["Enter"]],
  ["Zoom x", "Drag, pinch, or Alt and the wheel", ["+", "−"]],
  ["Zoom y", "Drag a box", ["PgUp", "PgDn"]],
  ["Pan", "Shift and drag, or two fingers", ["Shift arrows"]],
  ["Reset the zoom", "Double-click", ["0"]],
  ["Fill the screen with a chart", "", ["f"]],
  ["Projector mode", "", ["p"]],
  ["Undo a step", "The browser's Back", []],
  ["Close, or unpin", "", ["Esc"]],
  ["Show this help", "", ["?"]],
];

interface Props {
  shortcuts: boolean;
  onShortcuts(on: boolean): void;
  onClose(): void;
}

export function Help({ shortcuts, onShortcuts, onClose }: Props): JSX.Element {
  return (
    <Dialog title="Keys and gestures" onClose={onClose}>
      <div class="help">
        <Table
          label="keys and gestures"
          rows={ways}
          columns={[
            { name: "To", cell: ([to]) => to },
            { name: "Mouse or touch", cell: ([, pointer]) => pointer },
            { name: "Keys", cell: ([, , keys]) => keys.map((key) => <kbd key={key}>{key}</kbd>) },
          ]}
        />
      </div>
      <p class="hint">A chart takes its keys once it has the focus: click it, or Tab to it.</p>
      <Check label="Single keys work anywhere on the page" checked={shortcuts} onChange={onShortcuts} />
    </Dialog>
  );
}
