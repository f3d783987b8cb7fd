/** Has the browser keep the static folder, where it allows that. See ../offline. */
export async function keepOffline(): Promise<void> {
  try {
    const workers = navigator.serviceWorker;
    const { waiting } = await workers.register("sw.js");
    if (!waiting || !workers.controller) return;
    // An earlier visit fetched a newer version. This page has only just opened, so it loses nothing by starting again.
    waiting.onstatechange = () => waiting.state === "activated" && location.reload();
    waiting.postMessage("take over");
  } catch {
    // Without a secure context, or in a frame that may not store anything, the page simply needs its host.
  }
}
