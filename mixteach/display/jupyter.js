// The page's side of jupyter.py: mounts a panel in a widget's view.

const GONE =
  "Python has been stopped or restarted, so this panel is switched off. " +
  "To switch it on, choose Kernel ▸ Restart Kernel and Run All Cells, " +
  "or reload the page if it has no such menu.";
const TAG = "mixteach-panel";
const TYPED_IN = "input:not([type=range]), textarea";
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";
const OUT_OF_REACH = "The server is out of reach. This panel will answer when it is back.";

// Modules arrive as text, with no address for a relative import to start from.
async function load(scripts) {
  globalThis.mixteachModules ??= new Map();
  const known = globalThis.mixteachModules;
  const addresses = {};
  for (const { path, text, imports } of scripts) {
    let linked = text;
    for (const [name, target] of Object.entries(imports)) {
      linked = linked.replaceAll(`from "${name}"`, `from "${addresses[target]}"`);
    }
    if (!known.has(linked)) {
      known.set(linked, URL.createObjectURL(new Blob([linked], { type: "text/javascript" })));
    }
    addresses[path] = known.get(linked);
  }
  return Promise.all([
    import(addresses["display/host.js"]),
    import(addresses[scripts.at(-1).path]),
  ]);
}

function addStyles(styles) {
  for (const [path, text] of Object.entries(styles)) {
    const id = `mixteach/${path}`;
    const style =
      document.getElementById(id) ??
      document.head.appendChild(Object.assign(document.createElement("style"), { id }));
    if (style.textContent !== text) style.textContent = text;
  }
}

// A front end that does not show us its kernel, such as Colab, is taken to be connected.
function watch(kernel, panel) {
  const look = () => {
    if (kernel.isDisposed || /starting|terminating|dead/.test(kernel.status)) {
      stop();
      panel.connection("gone", GONE);
    } else if (kernel.connectionStatus === "connected") panel.connection("live");
    else panel.connection("gone", OUT_OF_REACH);
  };
  const signals = [kernel?.statusChanged, kernel?.connectionStatusChanged, kernel?.disposed];
  const stop = () => {
    for (const signal of signals) signal?.disconnect(look);
  };
  for (const signal of signals) signal?.connect(look);
  panel.connection("live");
  return stop;
}

// Jupyter reads plain keys as commands on the cell: D, D deletes it. It keeps the rest.
// Notebook 7 hears a key before its target does, and heeds only the attribute.
function keepPlainKeys(el, signal) {
  const mark = (event) => {
    if (!el.contains(event.target)) return;
    const command = event.ctrlKey || event.metaKey || event.altKey;
    // To run the cell again would throw away what has been typed in its box.
    const forJupyter =
      event.key === "Enter"
        ? (command || event.shiftKey) && !event.target.matches(TYPED_IN)
        : command || /^(Escape|F\d+)$/.test(event.key);
    event.target.toggleAttribute(NO_SHORTCUTS, !forJupyter);
  };
  const stop = (event) => {
    if (event.defaultPrevented || event.target.hasAttribute(NO_SHORTCUTS)) event.stopPropagation();
  };
  window.addEventListener("keydown", mark, { capture: true, signal });
  el.addEventListener("keydown", stop, { signal });
}

/** Show the model's panel in `el`, until `signal` aborts. */
async function show(model, el, signal) {
  addStyles(model.get("styles"));
  const [{ mount }, module] = await load(model.get("scripts"));
  if (signal.aborted) return;
  const panel = mount(el, module.default, {
    send: ({ text, buffers }) => model.send(text, undefined, buffers),
  });
  const receive = (text, buffers) => panel.receive({ text, buffers });
  model.on("msg:custom", receive);
  keepPlainKeys(el, signal);
  const stopWatching = watch(model.widget_manager?.kernel, panel);
  signal.addEventListener("abort", () => {
    model.off("msg:custom", receive);
    stopWatching();
    panel.close();
  });
}

// Whichever comes last shows the panel: its element, or its model.
class Place extends HTMLElement {
  static models = new Map();
  #closing = null;

  connectedCallback() {
    const model = Place.models.get(this.dataset.model);
    if (!model || this.#closing) return;
    this.#closing = new AbortController();
    show(model, this, this.#closing.signal);
  }

  disconnectedCallback() {
    setTimeout(() => {
      if (this.isConnected) return; // it was only moved
      this.#closing?.abort();
      this.#closing = null;
    });
  }
}

async function initialize({ model }) {
  if (!customElements.get(TAG)) customElements.define(TAG, Place);
  const [{ models }, id] = [customElements.get(TAG), model.get("panel")];
  models.set(id, await model.widget_manager.get_model(id));
  for (const place of document.querySelectorAll(TAG)) place.connectedCallback();
  return () => models.delete(id);
}

export default { initialize };
