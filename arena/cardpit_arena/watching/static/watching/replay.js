// The replay of a match on the site, which fetches one table at a time.

import { Replay } from "../viewer/replay-player.js";

const element = document.getElementById("viewer");
const { programme, stage } = JSON.parse(document.getElementById("viewer-data").textContent);

async function reelAt(index) {
  const response = await fetch(`${element.dataset.source}${index}/`);
  if (!response.ok) throw new Error(`the arena answered ${response.status}`);
  return { ...(await response.json()), stage };
}

new Replay(element, programme, reelAt);
