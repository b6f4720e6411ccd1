/**
 * Narrows a list as its search box is typed in. The box's data-search names the list, in which each
 * item has data-words. Elements with a data-group are hidden once that group has no item left.
 */
export function filterAsTyped(box) {
  const all = (selector) => [...document.getElementById(box.dataset.search).querySelectorAll(selector)];
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
    for (const item of all("[data-words]")) {
      const matches = words.every((word) => item.dataset.words.includes(word));
      // What is ticked will be sent, so it stays in sight.
      item.hidden = !matches && !item.querySelector(":checked");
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
