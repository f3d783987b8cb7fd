import { useState } from "preact/hooks";
import { sentence } from "./format";

/** Work that a button starts. */
export function useAction(): { busy: boolean; failure?: string; run(work: () => Promise<void>): Promise<void> } {
  const [state, setState] = useState<{ busy: boolean; failure?: string }>({ busy: false });
  async function run(work: () => Promise<void>): Promise<void> {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, failure: sentence(error) });
    }
  }
  return { ...state, run };
}
