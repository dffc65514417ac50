// A report on the reader's own results: the other half of upload.py.

import { download, make } from "../display/dom.js";
import {
  announced,
  button,
  field,
  form,
  row,
  say,
  submitButton,
  textBox,
} from "../display/form_parts.js";
import { deliver, fileButton } from "../display/inbox.js";

const DATA_HINT = "Only if the outcome, covariates, weights or clusters are in another table. It is joined by id.";

/** One file, by upload or by path. */
function source(label, hint, { upload, update, multiple }) {
  const lower = label.toLowerCase();
  const path = textBox({ placeholder: "or type its path", "aria-label": `Path of the ${lower}` });
  path.className = "mixteach-path";
  const names = make("span");
  let uploaded = false;
  let uploads = []; // their names

  const chooser = fileButton(
    `Upload a ${lower}`,
    (files) => {
      path.value = "";
      uploaded = true;
      upload(files);
    },
    { multiple },
  );
  const remove = button("Remove", () => {
    uploaded = false;
    chooser.querySelector("button").focus();
    update();
  });
  remove.setAttribute("aria-label", `Remove the ${lower}`);
  const held = row(names, remove);
  const aside = make("p", { className: "mixteach-aside", hidden: !hint }, hint);
  const parts = [make("legend", {}, label), aside, row(chooser, path), held];
  return {
    element: make("fieldset", { className: "mixteach-field" }, ...parts),
    read: () => ({ path: path.value, uploaded }),
    uploads: () => (uploaded && !path.value ? uploads : []),
    write(shown) {
      if (path.value !== shown.path) path.value = shown.path;
      ({ uploads } = shown);
      uploaded = uploads.length > 0;
      held.hidden = !uploaded;
      names.textContent = `Uploaded: ${shown.uploads.join(", ")}`;
    },
  };
}

function control({ label, blank, menu }) {
  const input = menu ? make("select") : textBox({ placeholder: blank });
  let offered;
  return {
    element: field(label, input),
    read: () => input.value,
    /** A choice that the file lacks stays in the menu, as the message is about it. */
    write(value, columns) {
      const items = [...new Set(["", ...(menu?.length ? menu : columns), value])];
      if (menu && offered !== JSON.stringify(items)) {
        offered = JSON.stringify(items);
        input.replaceChildren(...items.map((item) => new Option(item || `(${blank})`, item)));
      }
      if (input.value !== value) input.value = value;
    },
  };
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

export default function render(element, host) {
  const sources = mapValues(host.opening.files, (label, role) =>
    source(label, role === "data" ? DATA_HINT : "", {
      upload: (files) => update({ role, files }),
      update,
      multiple: role === "results",
    }),
  );
  const controls = mapValues(host.opening.controls, control);
  const grid = make("div", { className: "mixteach-grid" });
  grid.append(...Object.values(controls).map((one) => one.element));
  const options = make("div", {}, grid, sources.data.element);
  const status = announced();
  const report = make("div");
  let page = "";
  const save = () => download("classification-report.html", page, "text/html");
  const saveButton = button("Download as a web page", save);
  const buttons = row(submitButton("Make the report"), saveButton);
  const panel = form("mixteach-results", update, sources.results.element, options, buttons);
  panel.append(status, report);
  element.append(panel);

  let queue = Promise.resolve();
  const chosen = new Map(); // every file that was uploaded, by name
  let waiting = 0; // requests that are not answered yet
  let edited = false; // since the last request

  function show(state) {
    for (const [role, one] of Object.entries(sources)) one.write(state.sources[role]);
    for (const [name, one] of Object.entries(controls)) {
      one.write(state.choices[name] ?? "", state.columns);
    }
    for (const [name, one] of Object.entries({ ...sources, ...controls })) {
      one.element.classList.toggle("mixteach-asked", state.asked?.includes(name) ?? false);
    }
    const { path, uploads } = state.sources.results;
    options.hidden = !path && !uploads.length;
    say(status, state.tone ?? "", state.words);
    report.innerHTML = state.report ?? "";
    [page, saveButton.hidden] = [state.page, !state.report];
    panel.style.minHeight = "";
  }

  /** The height is kept, or the page would jump at every key. */
  function withdrawReport(words) {
    panel.style.minHeight = `${panel.offsetHeight}px`;
    saveButton.hidden = true;
    report.replaceChildren();
    say(status, "", words);
  }

  /** A Python that has been restarted has lost the uploads, so it is sent them again. */
  async function request(upload) {
    for (const file of upload.files ?? []) chosen.set(file.name, file);
    const state = await send(upload);
    const lost = Object.keys(sources).filter(
      (role) => role !== upload.role && sources[role].uploads().length && !state.sources[role].uploads.length,
    );
    // New results take the old data file away, and that is no loss.
    if (!lost.length || upload.role === "results") return state;
    for (const role of lost) {
      const files = sources[role].uploads().flatMap((name) => chosen.get(name) ?? []);
      if (files.length) await send({ role, files });
    }
    return send(upload);
  }

  async function send({ role, files }) {
    const receipts = [];
    for (const file of files ?? []) receipts.push(await deliver(host, file, host.opening.largest));
    return host.ask({
      ...(files ? { action: "upload", role, files: receipts } : { action: "read" }),
      sources: mapValues(sources, (one) => one.read()),
      choices: mapValues(controls, (one) => one.read()),
    });
  }

  /** Requests go one at a time, and only the reply to the latest choices is shown. */
  function update(upload = {}) {
    edited = false;
    waiting += 1;
    withdrawReport("Reading…");
    queue = queue.then(async () => {
      const state = await request(upload).catch(() => null); // the host says what went wrong
      waiting -= 1;
      if (waiting || edited) return;
      if (state) show(state);
      else say(status, "", "");
    });
  }

  panel.addEventListener("input", ({ target }) => {
    if (target.matches("select")) update();
    if (!target.matches("[type=text]")) return;
    edited = true;
    withdrawReport("Press Enter for the report.");
  });
  panel.addEventListener("focusout", () => {
    if (edited) update();
  });
  show(host.opening);
}
