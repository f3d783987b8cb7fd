// Small settings in localStorage. Where a browser forbids that, they last until the page closes.

const unstored = new Map<string, string>();

export function keep(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

/** Empty if nothing was kept. */
export function kept(key: string): string {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}
