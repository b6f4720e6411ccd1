const YEAR_SECONDS = 365 * 24 * 3600;

/** The choice is kept in a cookie, so that the next page arrives in the right colours. */
export function setUpThemeSelect(select) {
  const root = document.documentElement;
  select.value = root.dataset.theme;
  select.closest("label").hidden = false;
  select.addEventListener("change", () => {
    root.dataset.theme = select.value;
    document.cookie = `theme=${select.value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  });
}
