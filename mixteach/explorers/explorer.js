// An explorer's panel. The page holds the settings, and Python draws whichever it is sent.
// One message is on its way at a time, so no backlog forms; what the reader does meanwhile
// is gathered in `wishes` for the next.

import { download, make } from "../display/dom.js";
import { makeControl } from "./controls.js";
import { HeldFrames, nameOf } from "./held.js";
import { makeStage } from "./stage.js";

const AT_REST_MS = 200; // every message costs the page some work, so mere news can wait

export default function render(element, host) {
  const { example, refits, frame: first } = host.opening;
  const settings = { ...first.settings };
  const controls = new Map();
  let descriptions = [];
  let held = new HeldFrames();
  let wishes = {};
  let asked = null; // the wishes that Python is answering
  let askedAhead = false;
  let heard = nameOf(settings); // what Python takes the settings to be
  let failed = false; // asking again would only fail again, so wait for the reader
  let underHand = null;
  let pressed = false;
  let resting, painting;

  const stage = makeStage(
    first.width,
    {
      dragged: (drag) => wish({ drag }),
      changed() {
        held = new HeldFrames();
        follow();
      },
    },
    host.closed,
  );
  const refusal = make("p", { className: "mixteach-refusal", role: "alert" });
  const button = (words, onclick, more) =>
    make("button", { type: "button", onclick, ...more }, words);
  const savers = ["PNG", "SVG"].map((kind) =>
    button(kind, () => wish({ save: kind.toLowerCase() }), { "aria-label": `Save as ${kind}` }),
  );

  function wish(more) {
    Object.assign(wishes, more);
    failed = false;
    follow();
  }

  function put(moved) {
    Object.assign(settings, moved);
    for (const [name, setting] of Object.entries(moved)) controls.get(name).show(setting);
    if (!Object.keys(moved).length) return;
    element.dispatchEvent(new CustomEvent("mixteach-settings", { bubbles: true }));
  }

  // The reader's latest act wins over an earlier one that Python has yet to answer.
  function move(moved) {
    for (const earlier of [wishes, asked ?? {}]) {
      for (const name of Object.keys(moved)) delete earlier.typed?.[name];
      delete earlier.drag;
    }
    refusal.textContent = "";
    put(moved);
    wish({});
  }

  function reset() {
    wishes.reset = true;
    move(example);
  }

  // A range that grows takes the axes with it, so the frames held are of no more use.
  function describe(latest) {
    if (JSON.stringify(latest) === JSON.stringify(descriptions)) return;
    descriptions = latest;
    held = new HeldFrames();
    for (const description of latest) {
      const control = controls.get(description.name);
      control.stretch?.(description);
      if (!unread().includes(description.name)) control.show(settings[description.name]);
    }
  }

  const unread = () => Object.keys({ ...wishes.typed, ...asked?.typed });

  function follow() {
    const frame = held.get(settings);
    if (frame) stage.show(frame);
    stage.markStale(nameOf(stage.frame.settings) !== nameOf(settings) || unread().length > 0);
    for (const saver of savers) saver.disabled = !stage.frame.png.length;
    clearTimeout(resting);
    if (frame && !Object.keys(wishes).length) resting = setTimeout(ask, AT_REST_MS);
    else ask();
    lookAheadAfterPaint();
  }

  async function request(message) {
    const { view } = stage;
    const reply = await host.ask({ ...message, view });
    describe(reply.controls);
    for (const frame of reply.frames) {
      frame.dark = view.dark;
      if (view === stage.view) held.add(frame);
    }
    return reply;
  }

  async function ask() {
    if (asked || failed || !stage.view || (refits && pressed)) return;
    const draw = !held.get(settings);
    if (!draw && heard === nameOf(settings) && !Object.keys(wishes).length) return;
    [asked, wishes, heard] = [wishes, {}, nameOf(settings)];
    try {
      const { moved, refusals, frames, file } = await request({ ...asked, settings, draw });
      const typed = Object.keys(asked.typed ?? {}).filter((name) => !wishes.typed?.[name]);
      const kept = typed.map((name) => [name, moved[name] ?? settings[name]]);
      put({ ...(asked.drag && moved), ...Object.fromEntries(kept) });
      if (refusals.length && typed.length) refusal.textContent = refusals.join(" ");
      if (file) download(file.name, file.bytes);
      // Python runs behind the hand, but its frame is nearer than the one on show.
      if (frames.length && !held.get(settings)) stage.show(frames[0]);
      if (Object.keys(moved).length) heard = nameOf(frames[0].settings);
    } catch {
      failed = !Object.keys(wishes).length; // the host has said why
      put({ ...(failed ? stage.frame.settings : settings) }); // to agree with the picture
    }
    asked = null;
    follow();
  }

  function lookAheadAfterPaint() {
    cancelAnimationFrame(painting);
    painting = requestAnimationFrame(() => setTimeout(lookAhead));
  }

  async function lookAhead() {
    if (refits || !underHand || !stage.view) return;
    const slider = descriptions.find(({ name }) => name === underHand);
    for (const frame of held.beside(settings, slider)) stage.prepare(frame);
    if (asked || askedAhead || failed) return;
    const ahead = held.missing(settings, slider);
    if (!ahead.length) return;
    askedAhead = true;
    await request({ ahead }).catch(() => {
      failed = true;
    });
    askedAhead = false;
    if (stage.frame === held.get(settings)) lookAhead();
    else follow();
  }

  for (const description of host.opening.controls) {
    const { name } = description;
    const tell = {
      moved: (setting) => move({ [name]: setting }),
      typed(text) {
        refusal.textContent = "";
        wish({ typed: { ...wishes.typed, [name]: text } });
      },
      reached() {
        underHand = name;
        lookAheadAfterPaint();
      },
    };
    controls.set(name, makeControl(description, tell));
  }
  const rack = make("div", { className: "mixteach-controls" });
  rack.append(...[...controls.values()].map((control) => control.element));
  if (controls.size) rack.append(button("Back to the example", reset));
  rack.addEventListener("focusout", ask); // the next cell may read the settings
  rack.onpointerdown = ({ target }) => {
    pressed = target.type === "range";
  };
  for (const type of ["pointerup", "pointercancel"]) {
    const release = () => {
      if (!pressed) return;
      pressed = false;
      follow();
    };
    addEventListener(type, release, { capture: true, signal: host.closed });
  }
  host.listen(({ controls: latest, moved }) => {
    describe(latest);
    heard = null; // a message on its way may undo this in Python
    move(moved);
  });

  element.classList.add("mixteach-explorer");
  const saving = make("p", { className: "mixteach-saving" }, "Save as", ...savers);
  element.append(rack, refusal, stage.element, saving);
  describe(host.opening.controls);
  stage.show(first);
  stage.markStale(false);

  return {
    /** The controls that have left the example, as text by name: what a link carries. */
    settings: () =>
      Object.fromEntries(
        [...controls]
          .filter(([name]) => settings[name] !== example[name])
          .map(([name, control]) => [name, control.text(settings[name])]),
      ),
    /** Take such text as if it were typed. Unknown names are passed over. */
    set(texts) {
      for (const [name, text] of Object.entries(texts)) controls.get(name)?.enter(String(text));
    },
    reset,
  };
}
