/**
 * Narrows a list as its search box is typed in. The box's data-sift names the list, in which each
 * item has data-words. Whatever shares a data-group goes when the group's last item does.
 */
export function sift(box) {
  const all = (selector) => [...document.getElementById(box.dataset.sift).querySelectorAll(selector)];
  box.addEventListener("input", () => {
    const wanted = box.value.toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
    for (const item of all("[data-words]")) {
      const answers = wanted.every((word) => item.dataset.words.includes(word));
      // What is ticked will be sent, so it stays in sight.
      item.hidden = !answers && !item.querySelector(":checked");
    }
    const found = all("[data-words]:not([hidden])");
    const groups = new Set(found.map((item) => item.closest("[data-group]").dataset.group));
    all("[data-group]").forEach((group) => (group.hidden = !groups.has(group.dataset.group)));
    all("[data-none]")[0].hidden = found.length > 0;
    all("[data-found]")[0].textContent = `${found.length} shown`;
  });
  // Inside a larger form, Enter would send that form half filled in.
  box.addEventListener("keydown", (event) => event.key === "Enter" && !box.name && event.preventDefault());
}
