// Downloads a lesson as a notebook that holds the reader's work, and its outputs.

import { download, make } from "../../display/dom.js";

/** `link` leads to the notebook as published, which is all that a page without scripts has. */
export function offerNotebook(link, sheet, lesson) {
  const note = make("span", { role: "status" });
  link.after(" ", note);
  let busy = false;
  link.onclick = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    note.textContent = "Bringing the outputs up to date first. Stop downloads it as it is.";
    try {
      const response = await fetch(link.href);
      const notebook = await response.json();
      await sheet.update();
      download(lesson.name, JSON.stringify(filled(notebook, sheet), null, 1), "application/x-ipynb+json");
      const flawed = sheet.editable.some((cell) => cell.failed || cell.stale);
      const flaw = flawed ? " Some cells failed or were not run, so it lacks their results." : "";
      note.textContent = `Look for ${lesson.name} among your downloads.${flaw}`;
    } catch (error) {
      note.textContent = `The notebook could not be fetched. Your work is still here. ${error.message}`;
    }
    busy = false;
  };
}

function filled(notebook, sheet) {
  const fresh = (cell_type, id, source) => ({ cell_type, metadata: {}, source, ...(notebook.nbformat_minor >= 5 && { id }) });
  const placed = notebook.cells.map((cell) => [cell]);
  let position;
  for (const cell of sheet.editable) {
    const { added, kind } = cell.published;
    position = cell.published.position ?? position;
    if (added) placed[position].push(fresh(kind, cell.id, ""));
    const stored = placed[position].at(-1);
    stored.source = cell.source;
    if (cell.prose) continue;
    // An output that is out of date is left out: a notebook could not show that it is.
    const outputs = cell.stale ? [] : (cell.outputs.stored ?? (cell.edited ? [] : stored.outputs));
    if (outputs !== stored.outputs || added) Object.assign(stored, { outputs: outputs ?? [], execution_count: null });
  }
  const strays = sheet.strays.filter(({ source }) => source?.trim());
  const loose = strays.map(({ source }, at) => fresh("raw", `set-aside-${at}`, source));
  return { ...notebook, cells: [...placed.flat(), ...loose] };
}
