// How long the bots' moves stay on show. The choice is remembered from game to game.

export const PACES = { slow: 1.6, normal: 1, fast: 0.4, instant: 0 };
const KEY = "cardpit-pace";

export class Pace {
  name = "normal";
  skipping = false;

  constructor() {
    const remembered = storage()?.getItem(KEY);
    if (Object.hasOwn(PACES, remembered)) this.name = remembered;
  }

  choose(name) {
    this.name = name;
    storage()?.setItem(KEY, name);
    if (!PACES[name]) this.skip();
  }

  /** A new run of moves is about to be shown. */
  begin() {
    this.skipping = !PACES[this.name];
  }

  wait(milliseconds) {
    return new Promise((resume) => {
      this.resume = resume;
      setTimeout(resume, milliseconds * PACES[this.name]);
    });
  }

  skip() {
    this.skipping = true;
    this.resume?.();
  }
}

/** A browser that blocks storage throws at the mere mention of it. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
