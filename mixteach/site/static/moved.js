// A course that has moved on its host, as a learning platform's does at each upload, finds
// no work at its new address. Only the reader can say whether that at the old one belongs.

import { make } from "../../display/dom.js";
import { FOLDER, own, parsed, shared, shelfOf } from "./storage.js";

const workIn = (shelf) => [...shelf.names("progress "), ...shelf.names("draft ")];

export function offerMovedWork(title, progress, work) {
  const visited = (shelf) => parsed(shelf.recall("visited"));
  const [latest] = shared
    .names("/")
    .filter((name) => name.endsWith("/ visited"))
    .map((name) => name.split(" ")[0])
    .filter((folder) => folder !== FOLDER && visited(shelfOf(folder))?.title === title)
    .filter((folder) => workIn(shelfOf(folder)).length)
    .sort((one, other) => visited(shelfOf(other)).time - visited(shelfOf(one)).time);
  own.remember("visited", JSON.stringify({ title, time: Date.now() }));
  if (!latest || own.recall("decided")) return;

  const notice = make("p", { id: "moved" }, `This browser holds work for a course of this name at ${latest}. `);
  const choice = (words, act) => {
    const onclick = () => {
      act();
      own.remember("decided", "yes");
      notice.remove();
    };
    return make("button", { type: "button", onclick }, words);
  };
  function bring() {
    const there = shelfOf(latest);
    const stored = (start) => there.names(start).map((name) => there.recall(name));
    const saves = stored("progress ");
    if (saves.length) progress.save(saves);
    work.merge(stored("draft ").map(parsed).filter(Boolean));
    location.reload();
  }
  notice.append(choice("Bring it here", bring), " ", choice("That is another course", () => {}));
  document.querySelector(".notices").append(notice);
}
