// What a replay, a live match and a game share: the table, a caption under it, and the moves.

import { el } from "./dom.js";
import { MoveList, sentences } from "./move-list.js";
import { facesOf } from "./zones.js";
import { createTable } from "./table/table.js";
import { Narrator, distinct } from "./narration.js";

export class Screen {
  /** `onChoose` makes the list of moves clickable, and `onPick` the cards. */
  constructor(element, { onChoose, onPick } = {}) {
    this.onPick = onPick;
    this.felt = el("div", { class: "viewer-felt" });
    this.caption = el("p", { class: "viewer-caption", role: "status" });
    this.below = el("div", { class: "viewer-below" });
    this.moves = new MoveList(onChoose);
    this.side = el("div", { class: "viewer-side" }, this.moves.element);
    element.classList.add("viewer");
    element.replaceChildren(
      el("div", { class: "viewer-main" }, this.felt, this.caption, this.below),
      this.side,
    );
  }

  /** Seats some players at an empty table. */
  seat(stage, names) {
    this.narrator = new Narrator(stage, distinct(names));
    const scene = JSON.stringify(stage.scene);
    if (scene === this.scene) return;
    this.scene = scene;
    const surface = el("div");
    this.felt.replaceChildren(surface);
    this.table = createTable(surface, stage.scene, { onPick: this.onPick });
  }

  /** Shows one of a table's frames, as a viewer saw it. */
  show(frames, step, viewer, drawing = {}) {
    const { zones, facts, said } = frames[step];
    this.draw({ zones: facesOf(zones, viewer), facts, said }, viewer, drawing);
    // A frame that only tidies up, as when a trick is swept away, keeps the words of the one before.
    const told = (frame) => this.narrator.tell(frame.events, viewer);
    const spoken = frames.findLast((frame, index) => index <= step && told(frame).length);
    const lines = spoken ? told(spoken) : [];
    // Hands that are laid open are there to see, and would crowd out what came of them.
    this.say(
      sentences(
        lines.filter(({ kind }) => kind !== "expose" || lines.length < 3),
        this.narrator.names,
      ),
    );
    this.moves.show(frames, step, this.narrator, viewer);
  }

  draw({ zones, facts, said }, viewer, { picked = [], ...drawing } = {}) {
    this.table.draw({
      zones: { ...zones, picked },
      facts,
      names: this.narrator.names,
      viewpoint: typeof viewer === "number" ? viewer : null,
      said: this.narrator.aloud(said, viewer),
      ...drawing,
    });
  }

  /** A screen reader reads the caption whenever it changes, so it changes only for news. */
  say(content) {
    const fresh = el("span", {}, content);
    if (!fresh.isEqualNode(this.caption.firstChild)) this.caption.replaceChildren(fresh);
  }

  /** The final scores, best first. */
  scoreboard(scores) {
    const { names, stage } = this.narrator;
    const entry = (seat) =>
      el(
        "li",
        {},
        el("bdi", {}, names[seat]),
        " ",
        el("b", {}, scores[seat].toLocaleString("en").replace("-", "−")),
      );
    const seats = [...scores.keys()].sort((one, other) => scores[other] - scores[one]);
    return el(
      "div",
      { class: "viewer-scores" },
      el("span", {}, `${seats.length > 1 ? "Scores" : "Score"}, in ${stage.unit}`),
      el("ol", {}, seats.map(entry)),
    );
  }
}
