// A prediction's options. They hold shut the next reveal of the lesson until one is chosen.

import { make, uniqueId } from "../display/dom.js";

const LESSON = ".jp-Notebook, main";
const OPTIONS_AND_REVEALS = ".mixteach-prediction, main > details, .jp-MarkdownCell details";

export default function render(element, host) {
  const name = uniqueId();
  const status = make("p", { role: "status" });
  const echo = make("p", { className: "mixteach-predicted" });
  const radios = host.opening.options.map((value) => make("input", { type: "radio", name, value }));
  const options = make(
    "fieldset",
    { className: "mixteach-prediction tex2jax_ignore mathjax_ignore" },
    make("legend", {}, "Your prediction ", make("small", {}, "(not marked)")),
    ...radios.map((radio) => make("label", {}, radio, radio.value)),
    status,
  );
  const chosen = () => radios.find((radio) => radio.checked)?.value;
  element.append(options);

  // Found at each event, since Jupyter draws and redraws its cells as it pleases.
  function reveal() {
    const inOrder = [...(options.closest(LESSON)?.querySelectorAll(OPTIONS_AND_REVEALS) ?? [])];
    return inOrder[inOrder.indexOf(options) + 1];
  }

  function holdShut(event) {
    const details = event.target.closest?.("summary")?.parentElement;
    if (chosen() || !details || details.open || details !== reveal()) return;
    event.preventDefault();
    status.textContent = "Choose one first. A guess will do.";
    radios[0].focus({ preventScroll: true });
    options.scrollIntoView({ block: "center" });
  }

  function showChoice() {
    const details = reveal();
    if (!chosen() || !details?.open) return;
    echo.replaceChildren("You predicted: ", make("b", {}, chosen()));
    details.querySelector("summary")?.after(echo);
    for (const radio of radios) radio.disabled = !radio.checked;
  }

  options.onchange = () => {
    status.textContent = "";
    showChoice();
  };
  const listening = { capture: true, signal: host.closed };
  document.addEventListener("click", holdShut, listening);
  document.addEventListener("toggle", showChoice, listening);
  host.closed.addEventListener("abort", () => echo.remove());
}

render.needsNoPython = true;
