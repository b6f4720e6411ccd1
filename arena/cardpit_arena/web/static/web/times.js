// The arena keeps UTC. Only the browser knows its reader's time zone.

const DATE_TIME_FORMAT = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "long",
});

export function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time[data-local]")) {
    time.textContent = DATE_TIME_FORMAT.format(new Date(time.dateTime));
  }
}

/** A zone that the arena does not list stays unchosen, and the form then asks for one. */
export function chooseOwnZone(select) {
  const { timeZone } = DATE_TIME_FORMAT.resolvedOptions();
  if (!select.value && [...select.options].some(({ value }) => value === timeZone)) {
    select.value = timeZone;
  }
}
