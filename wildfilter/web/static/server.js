// Calls to the server. A failure is an answer too: {error}.
import { areSame, state, update, view } from "./state.js";

const STOPPED =
  `The server has stopped. Your work is kept for port ${location.port}: ` +
  "start wildfilter serve there again, and open the address that it prints.";

async function call(route, request = {}) {
  // Read at each call: opening a restarted server's address changes only the fragment.
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  const headers = { ...request.headers, "X-Token": encodeURIComponent(token) };
  try {
    const response = await fetch(`/internal/${route}`, { ...request, headers });
    if (response.headers.get("Content-Type")?.includes("json")) {
      return { ...(await response.json()), isOutage: response.status === 403 };
    }
    if (response.ok) return { bytes: await response.arrayBuffer() };
    return { error: `The server failed, with status ${response.status}.` };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return { error: STOPPED, isOutage: true };
  }
}

export const get = (route) => call(route);

export function post(route, values) {
  const headers = { "Content-Type": "application/json" };
  return call(route, { method: "POST", headers, body: JSON.stringify(values) });
}

export function upload(body, options) {
  const given = Object.entries(options).filter(([, value]) => value);
  const headers = { "Content-Type": "application/octet-stream" };
  return call(`urls?${new URLSearchParams(given)}`, { method: "POST", headers, body });
}

// A question that is asked again whenever the values that it is `about` have changed.
// It has one request open at a time, so that fast typing cannot pile work up on the server.
export class Question {
  last = null; // the latest answer, which may be out of date
  #about;
  #answered = null;
  #isAsking = false;

  constructor({ about, ask, when = () => true }) {
    this.#about = about;
    const isIdle = () => !this.#isAsking && !state.isTyping && !state.outage;
    view(
      () => [isIdle() && !this.answer && when() && about()],
      (values) => values && this.#pursue(values, ask),
    );
  }

  // The answer for the state as it is now, or null.
  get answer() {
    return areSame(this.#about(), this.#answered) ? this.last : null;
  }

  async #pursue(values, ask) {
    this.#isAsking = true;
    const answer = await ask(...values).finally(() => (this.#isAsking = false));
    if (answer.isOutage) return update({ outage: answer.error });
    if (answer.unknown_list) return update({ listsLost: state.listsLost + 1 });
    if (areSame(values, this.#about())) [this.last, this.#answered] = [answer, values];
    update();
  }
}
