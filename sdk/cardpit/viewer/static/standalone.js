// The page that `cardpit replay --html` writes. Its tables lie packed in script elements.

import { Replay } from "./replay-player.js";

async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (letter) =>
    letter.charCodeAt(0),
  );
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function reelAt(index) {
  const reel = await unpack(`reel-${index}`);
  return { ...reel, stage: await unpack(`stage-${reel.stage}`) };
}

new Replay(document.getElementById("viewer"), await unpack("programme"), reelAt);
