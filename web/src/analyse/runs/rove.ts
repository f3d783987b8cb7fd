// A list is one stop for Tab: its rows' controls are reached by the arrow keys.

const moves: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** The row to which a key moves the focus, if it does. */
export function rowAfter(event: KeyboardEvent, row: number, rows: number): number | undefined {
  const move = moves[event.key];
  if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.min(Math.max(row + move, 0), rows - 1);
}

const controlsOf = (row: Element | null | undefined): HTMLElement[] => [
  ...(row?.querySelectorAll<HTMLElement>("input, button") ?? []),
];

/** Moves the focus to a row of a list, and there to the same control that has it now. */
export function focusRow(list: HTMLElement | null, row: number, column: number): void {
  controlsOf(list?.querySelector(`[data-row="${row}"]`))[column]?.focus();
}

/** Which of its row's controls an event happened on. */
export function columnOf({ target }: Event): number {
  const control = target as HTMLElement;
  return Math.max(0, controlsOf(control.closest("[data-row]")).indexOf(control));
}
