// Keeps a page current by fetching it again and patching its data-live regions to match.
// Each response's data-refresh says when to fetch next, if at all. A server-sent event ends that wait.

import { Changes } from "./changes.js";
import { patchChildren } from "./patch.js";
import { showLocalTimes } from "./times.js";

const TIMEOUT_MS = 15000;
const RETRY_SECONDS = 3;

export async function startLiveUpdates(main) {
  const offline = document.getElementById("offline");
  const changes = new Changes(main.dataset.events);
  let seconds = main.dataset.refresh;
  while (seconds) {
    await Promise.race([sleep(seconds * 1000), changes.next()]);
    await untilVisible();
    changes.markSeen();
    const began = performance.now();
    const fetched = await fetchMain(main.dataset.source);
    offline.hidden = Boolean(fetched);
    if (fetched) showLive(fetched);
    seconds = fetched ? fetched.dataset.refresh : RETRY_SECONDS;
    // The slower the arena answers, the less often a room full of watchers asks.
    await sleep(2 * (performance.now() - began));
  }
  changes.stop();
}

/** Fetches a page's <main>, even a 4xx page's. Null after a timeout, a network error or a 5xx. */
export async function fetchMain(address, request = {}) {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(address, { cache: "no-store", signal, ...request });
    if (response.status >= 500) return null;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.querySelector("main");
  } catch {
    return null;
  }
}

export function showLive(fetched) {
  showLocalTimes(fetched);
  for (const region of fetched.querySelectorAll("[data-live]")) {
    const shown = document.getElementById(region.id);
    if (shown && !shown.isEqualNode(region)) patchChildren(shown, region);
  }
}

function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function untilVisible() {
  if (document.hidden) {
    await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
  }
}
