// An exercise: the other half of form.py, which does all the marking.

import { make, uniqueId } from "../display/dom.js";
import {
  announced,
  button,
  field,
  form,
  note,
  row,
  say,
  submitButton,
  textBox,
  written,
} from "../display/form_parts.js";

function numberPart({ label }, reply) {
  const box = textBox({ "aria-describedby": reply.id });
  return {
    element: field(written(label, "span"), box, reply),
    read: () => box.value,
    write: (text) => {
      box.value = text;
    },
  };
}

function choicePart({ label, options }, reply) {
  const name = uniqueId();
  const radios = Object.keys(options).map((value) => make("input", { type: "radio", name, value }));
  const lines = radios.map((radio) => {
    const words = written(`(${radio.value}) ${options[radio.value]}`, "span");
    return make("label", { className: "mixteach-option" }, radio, words);
  });
  const group = { className: "mixteach-field", role: "radiogroup", "aria-describedby": reply.id };
  return {
    element: make("fieldset", group, written(label, "legend"), ...lines, reply),
    read: () => radios.find((radio) => radio.checked)?.value ?? "",
    write: (letter) => {
      for (const radio of radios) radio.checked = radio.value === letter;
    },
  };
}

function part(described) {
  const reply = Object.assign(announced(), { id: uniqueId() });
  const made = (described.options ? choicePart : numberPart)(described, reply);
  // A mark belongs to the answer that earned it.
  made.element.addEventListener("input", () => reply.replaceChildren());
  return { ...made, reply };
}

export default function render(element, host) {
  const [question, hints, solution, warning] = [announced(), announced(), announced(), announced()];
  const fields = make("div");
  const status = make("span", { className: "mixteach-aside mixteach-status" });
  const hintButton = button("Hint", giveHint);
  hintButton.className = "mixteach-hint";
  const solutionButton = button("Show the solution", giveSolution);
  const another = button("Try another", () => change("another"));
  const back = button("Back to the first numbers", () => change("back"));
  const checkButton = submitButton("Check");
  const buttons = row(checkButton, hintButton, solutionButton, another, back, status);
  const panel = form("mixteach-exercise", check, question, fields, buttons);
  panel.append(hints, solution, warning);
  element.append(panel);

  let posed, parts, hintsAsked, solutionAsked;
  let touched = false;

  function pose(state) {
    [posed, parts, hintsAsked, solutionAsked] = [state, state.parts.map(part), 0, false];
    const title = make("p", {}, make("strong", {}, state.title), state.subtitle);
    question.replaceChildren(title, written(state.question));
    // A table that is wider than the column scrolls, by keyboard too.
    for (const table of question.querySelectorAll("table")) table.tabIndex = 0;
    fields.replaceChildren(...parts.map((one) => one.element));
    hints.replaceChildren();
    solution.replaceChildren();
    if (state.original && document.activeElement === back) another.focus();
    [another.hidden, back.hidden, hintButton.hidden] = [!state.varies, state.original, !state.hints];
    checkButton.hidden = !parts.length; // a coding task is checked by running its cell
    if (state.marked) {
      for (const [at, one] of parts.entries()) one.write(state.marked.answers[at] ?? "");
      showMarks(state.marked, parts.map((one) => one.read()));
    }
    showStatus(state);
    labelButtons();
  }

  function showMarks({ verdicts, working }, sent) {
    for (const [at, { read, reply }] of parts.entries()) {
      const { tone, reply: words } = verdicts[at];
      if (read() === sent[at]) reply.replaceChildren(note(tone, written(words)));
    }
    if (working && !solutionAsked) solution.replaceChildren(note("", written(working)));
  }

  function showStatus(reply) {
    status.textContent = reply.status;
    say(warning, "close", reply.warning);
  }

  function labelButtons() {
    const spent = hintsAsked === posed.hints;
    hintButton.textContent = spent ? "No more hints" : hintsAsked ? "Another hint" : "Hint";
    hintButton.setAttribute("aria-disabled", spent);
    solutionButton.setAttribute("aria-disabled", solutionAsked);
  }

  /** Calls `show` with the reply, unless another variant has been posed meanwhile. */
  async function ask(message, show) {
    const about = posed;
    touched = true;
    const reply = await host.ask({ ...message, variant: about.variant });
    if (posed !== about) return;
    show(reply);
    showStatus(reply);
  }

  function check() {
    const answers = parts.map((one) => one.read());
    ask({ action: "check", answers }, (reply) => showMarks(reply.marked, answers));
  }

  function giveHint() {
    ask({ action: "hint", number: ++hintsAsked }, ({ hint }) => hints.append(note("", written(hint))));
    labelButtons();
  }

  function giveSolution() {
    solutionAsked = true;
    ask({ action: "solution" }, (reply) => solution.replaceChildren(note("", written(reply.solution))));
    labelButtons();
  }

  function change(action) {
    ask({ action }, pose);
  }

  pose(host.opening);
  host.listen(showStatus); // on the website, a task's cell is run apart from its panel
  if (host.connection === "live") return;

  // The opening was written when the page was built, and knows nothing of this reader.
  panel.addEventListener("input", () => {
    touched = true;
  });
  host.ask({ action: "open" }).then((state) => {
    const same = state.variant === posed.variant;
    if (!touched && (state.marked || !same)) pose(state);
    else if (same) showStatus(state);
  });
}
