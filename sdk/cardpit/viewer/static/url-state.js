// A moment of a replay lives in the page's address: #table=3&step=41&view=2.

const SETTLE_MS = 200; // browsers refuse to change the address many times a second

/** What the address asks for. A part that is missing or makes no sense is undefined. */
export function readMoment() {
  const given = new URLSearchParams(location.hash.slice(1) || location.search);
  const number = (text) => (/^\d+$/.test(text) ? Number(text) : undefined);
  const view = given.get("view") ?? given.get("seat");
  return {
    table: number(given.get("table")),
    step: given.get("step") === "end" ? Infinity : number(given.get("step")),
    view: view === "all" || view === "spectator" ? view : number(view),
    play: given.has("play"),
  };
}

export function linkTo({ table, step, view }) {
  const address = new URL(location.href);
  address.search = "";
  address.hash = new URLSearchParams({ table, step, view });
  return address.href;
}

let settling;

export function keepMoment(moment) {
  clearTimeout(settling);
  settling = setTimeout(() => history.replaceState(null, "", linkTo(moment)), SETTLE_MS);
}

/** Calls back when somebody, and not `keepMoment`, changes the address. */
export function onNewMoment(listener) {
  addEventListener("hashchange", () => {
    clearTimeout(settling);
    listener(readMoment());
  });
}
