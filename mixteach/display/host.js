// What every panel's module stands on, in Jupyter and on a web page alike.
//
// A module's default export is `render(element, host)`. It owns `element`, and has:
//   host.opening       what Python's `opening()` gave, perhaps when the page was built
//   host.ask(message)  a promise of Python's `answer(message)`. It may take any time. If
//                      Python raises, the host says so in the panel and the promise rejects
//   host.listen(hear)  calls `hear(message)` for each of Python's `tell(message)`
//   host.connection    "waiting" for Python to start, "live" or "gone"
//   host.closed        an AbortSignal, for when the panel leaves the page
// Whatever `render` returns is offered to the page. A module that never asks sets
// `render.needsNoPython`, and is then neither dimmed nor told to wait.
//
// A message that is unanswered when Python comes back is sent again, perhaps to a new
// object. So it should say all that it means, and be harmless to hear twice.

import { make, uniqueId } from "./dom.js";
import { pack, unpack } from "./packet.js";

/**
 * Show a panel in `parent`. `send(packet)` carries a packet to Python's `respond`, and is
 * called only while the connection is live. Without an `opening` packet, Python is asked.
 */
export function mount(parent, render, { opening, send }) {
  const notice = make("p", { className: "mixteach-notice", role: "status" });
  const element = make("div", { className: "mixteach-body" });
  const root = make("div", { className: "mixteach" }, notice, element);
  const [unanswered, listeners, closing] = [new Map(), [], new AbortController()];
  const caller = uniqueId(); // every view of a panel hears the replies to all of them
  let calls = 0;
  let advice = "";

  function say(words) {
    if (notice.textContent !== words) notice.textContent = words;
  }

  const host = {
    connection: "waiting",
    closed: closing.signal,
    listen: (hear) => listeners.push(hear),
    ask: (message) =>
      new Promise((resolve, reject) => {
        const id = `${caller} ${calls++}`;
        const packet = pack({ id, message });
        unanswered.set(id, { packet, resolve, reject });
        if (host.connection === "live") send(packet);
      }),
  };

  function receive(packet) {
    const { id, message, error } = unpack(packet);
    if (id === undefined) for (const hear of listeners) hear(message);
    const call = unanswered.get(id);
    if (!unanswered.delete(id)) return;
    say(error ? `Python could not answer. ${error}` : advice);
    if (error) call.reject(new Error(error));
    else call.resolve(message);
  }

  /** `words` tell the reader what is happening, or what to do. "gone" dims the panel. */
  function connection(state, words = "") {
    if (state === host.connection && words === advice) return;
    const revived = state === "live" && host.connection !== "live";
    host.connection = root.dataset.connection = state;
    if (revived) for (const { packet } of [...unanswered.values()]) send(packet);
    if (render.needsNoPython) return;
    element.inert = state === "gone";
    advice = words;
    say(words);
  }

  function open(state) {
    host.opening = state;
    parent.append(root);
    return render(element, host);
  }

  root.dataset.connection = host.connection;
  return {
    receive,
    connection,
    /** A promise of what `render` returned. */
    ready: opening ? Promise.resolve(open(unpack(opening))) : host.ask(null).then(open),
    close() {
      closing.abort();
      root.remove();
    },
  };
}
