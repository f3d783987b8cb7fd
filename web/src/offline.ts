const SCRIPT = "sw.js";

/** Has the browser keep the static folder, where it allows that, and fetch it once `ready` has settled. See ../offline. */
export async function keepOffline(ready?: Promise<unknown>): Promise<void> {
  try {
    const workers = navigator.serviceWorker;
    const waiting = workers.controller && (await workers.getRegistration())?.waiting;
    // An earlier visit fetched a newer version. This page has only just opened, so it loses nothing by starting again.
    if (waiting?.scriptURL === new URL(SCRIPT, document.baseURI).href) {
      workers.oncontrollerchange = () => location.reload();
      waiting.postMessage("take over");
    }
    await ready;
    await workers.register(SCRIPT);
  } catch {
    // Without a secure context, or in a frame that may not store anything, the page simply needs its host.
  }
}
