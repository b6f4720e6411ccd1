// The replay of a match on the site, which fetches one table at a time.

import { ReplayPlayer } from "../viewer/replay-player.js";

const element = document.getElementById("viewer");
const { index: replayIndex, spec } = JSON.parse(document.getElementById("viewer-data").textContent);

async function loadReplay(index) {
  const response = await fetch(`${element.dataset.source}${index}/`);
  if (!response.ok) throw new Error(`the arena answered ${response.status}`);
  return { ...(await response.json()), spec };
}

new ReplayPlayer(element, replayIndex, loadReplay);
