// Sends a move to the arena. Sending one twice is harmless, since it names its turn.

const PATIENCE_MS = 30000;

/** `lasting` trouble will not go away if the same move is sent again. */
class Trouble extends Error {
  constructor(message, lasting = false) {
    super(message);
    this.lasting = lasting;
  }
}

export class Line {
  constructor(address, token) {
    this.address = address;
    this.token = token;
  }

  /** Promises the news. With no move, it asks the bots to play on. */
  async send({ turn, since, move = "" }) {
    const body = new URLSearchParams({ turn, since, move, csrfmiddlewaretoken: this.token });
    const request = { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(this.address, request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (response?.ok && answer) return answer;
    if (response?.status >= 400 && response.status < 500) {
      throw new Trouble(answer?.error ?? "This page is out of date.", true);
    }
    throw new Trouble("The arena did not answer. Your game is safe.");
  }
}
