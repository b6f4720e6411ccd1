// Puts one live region on the whole screen, as large as will fit, for the back of the room.

const USUAL_WIDTH_REM = 68;
const LEAST_ZOOM = 0.6;
const STEP = 0.04;

export function offerFullScreen() {
  document.documentElement.classList.toggle("presentable", document.fullscreenEnabled === true);
  // The buttons are inside live regions, where they may come and go.
  addEventListener("click", ({ target }) => {
    const button = target.closest("[data-present]");
    if (!button) return;
    if (document.fullscreenElement) document.exitFullscreen();
    else document.getElementById(button.dataset.present).requestFullscreen();
  });
  for (const stage of document.querySelectorAll(".stage")) {
    const refit = () => document.fullscreenElement === stage && fit(stage);
    stage.addEventListener("fullscreenchange", refit);
    addEventListener("resize", refit);
    new MutationObserver(refit).observe(stage, { childList: true, subtree: true });
  }
}

/** What is too long to fit legibly keeps its usual size, and scrolls. */
function fit(stage) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const widest = Math.max(1, stage.clientWidth / (USUAL_WIDTH_REM * rem));
  const { scrollTop } = stage;
  for (let zoom = widest; zoom >= LEAST_ZOOM; zoom -= STEP) {
    stage.style.setProperty("--zoom", zoom);
    if (stage.scrollHeight <= stage.clientHeight) return;
  }
  stage.style.setProperty("--zoom", 1);
  stage.scrollTop = scrollTop;
}
