import { fetchMain, showLive } from "./live.js";

/** Keeps the game's options and the estimate in step with the rest of the form. */
export function previewPlan(form) {
  let latest;
  form.addEventListener("change", async () => {
    const body = new URLSearchParams(new FormData(form));
    body.set("preview", "");
    latest = body;
    const updated = await fetchMain(form.action, { method: "POST", body });
    if (updated && body === latest) showLive(updated);
  });
  // A browser cannot point at an invalid field inside a closed <details>.
  const openDetails = ({ target }) => target.closest("details")?.setAttribute("open", "");
  form.addEventListener("invalid", openDetails, { capture: true });
}
