// The table, its caption and the list of moves, as used by replays, live matches and practice games.

import { el } from "./dom.js";
import { MoveList, renderLines } from "./move-list.js";
import { Narrator, uniqueNames } from "./narration.js";
import { createTable } from "./table/table.js";
import { facesOf } from "./zones.js";

export class GamePanel {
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

  /** Sets the game and the players' names. The table is rebuilt only if its scene has changed. */
  setTable(spec, names) {
    this.narrator = new Narrator(spec, uniqueNames(names));
    const scene = JSON.stringify(spec.scene);
    if (scene === this.scene) return;
    this.scene = scene;
    const container = el("div");
    this.felt.replaceChildren(container);
    this.table = createTable(container, spec.scene, { onPick: this.onPick });
  }

  /** Shows one of a table's frames, as a viewer saw it. */
  show(frames, step, viewer, drawOptions = {}) {
    const { zones, facts, lastMoves } = frames[step];
    this.draw({ zones: facesOf(zones, viewer), facts, lastMoves }, viewer, drawOptions);
    // A frame with no lines, as when a trick is collected, keeps the caption of the one before.
    const linesOf = (frame) => this.narrator.describe(frame.events, viewer);
    const described = frames.findLast((frame, index) => index <= step && linesOf(frame).length);
    const lines = described ? linesOf(described) : [];
    // Exposed hands are on the table to see, and listing them would crowd out the result.
    this.setCaption(
      renderLines(
        lines.filter(({ kind }) => kind !== "expose" || lines.length < 3),
        this.narrator.names,
      ),
    );
    this.moves.show(frames, step, this.narrator, viewer);
  }

  draw({ zones, facts, lastMoves }, viewer, { picked = [], ...drawOptions } = {}) {
    this.table.draw({
      zones: { ...zones, picked },
      facts,
      names: this.narrator.names,
      viewpoint: typeof viewer === "number" ? viewer : null,
      lastMoves: this.narrator.movesBySeat(lastMoves, viewer),
      ...drawOptions,
    });
  }

  /** Sets the caption, only if it differs, since a screen reader reads it out at every change. */
  setCaption(content) {
    const caption = el("span", {}, content);
    if (!caption.isEqualNode(this.caption.firstChild)) this.caption.replaceChildren(caption);
  }

  /** The final scores, best first. */
  scoreboard(scores) {
    const { names, spec } = this.narrator;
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
      el("span", {}, `${seats.length > 1 ? "Scores" : "Score"}, in ${spec.unit}`),
      el("ol", {}, seats.map(entry)),
    );
  }
}
