// Says how far Python has got, and that it could not load.

const byId = (id) => document.getElementById(id);
const TITLES = { numpy: "NumPy", scipy: "SciPy", sympy: "SymPy", pandas: "pandas" };

export function showStatus(python) {
  const bar = document.querySelector(".python progress");
  function say(words) {
    if (byId("status").textContent !== words) byId("status").textContent = words;
  }
  python.on("state", ({ state, reason }) => {
    document.documentElement.dataset.python = state;
    say({ starting: "Starting Python…", ready: "Python is ready", failed: "No Python" }[state]);
    bar.value = 0.05;
    bar.hidden = state !== "starting";
    byId("failed").hidden = byId("retry").hidden = state !== "failed";
    if (state === "failed") window.explainFailure(reason); // see trouble.html
  });
  python.on("starting", ({ share }) => {
    bar.value = share;
  });
  python.on("loading", ({ name }) => {
    if (name in TITLES || name === "matplotlib") say(`Loading ${TITLES[name] ?? name}…`);
  });
  python.on("done", () => say("Python is ready"));
  byId("retry").onclick = () => python.start();
}
