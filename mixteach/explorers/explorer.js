// An explorer's panel. The page holds the settings, and Python draws whichever it is sent.
// One message is on its way at a time, so no backlog forms; what the reader does meanwhile
// waits in `steps`, to be applied in the order given.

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
  const steps = []; // each is one of { moved }, { typed }, { drag, view }, { reset }, { save }
  const agreed = { ...settings }; // as they stood before those steps
  let asked = null; // the step that Python is answering
  const whenSettled = [];
  let askedAhead = false;
  let heard = nameOf(settings); // what Python takes the settings to be
  let failed = false; // asking again would only fail again, so wait for the reader
  let underHand = null;
  let pressed = false;
  let resting, painting;

  const stage = makeStage(
    first.width,
    {
      dragged,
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

  function wish(step) {
    steps.push(step);
    failed = false;
    follow();
  }

  // The place is in the frame on show, which may have been drawn for another column.
  function dragged(drag) {
    if (steps.at(-1)?.drag?.grip === drag.grip) steps.pop();
    wish({ drag, view: stage.frame.view ?? { ...stage.view, width: stage.frame.width } });
  }

  function put(moved) {
    Object.assign(settings, moved);
    for (const [name, setting] of Object.entries(moved)) controls.get(name).show(setting);
    if (!Object.keys(moved).length) return;
    element.dispatchEvent(new CustomEvent("mixteach-settings", { bubbles: true }));
  }

  function move(moved, then) {
    refusal.textContent = "";
    put(moved);
    const earlier = steps.at(-1)?.moved ? steps.pop().moved : {};
    steps.push({ moved: { ...earlier, ...moved } });
    if (then) steps.push(then);
    failed = false;
    follow();
  }

  const reset = () => move(example, { reset: true });

  // A range that grows takes the axes with it, so the frames held are of no more use.
  function describe(latest) {
    if (JSON.stringify(latest) === JSON.stringify(descriptions)) return;
    descriptions = latest;
    held = new HeldFrames();
    for (const description of latest) {
      const control = controls.get(description.name);
      control.stretch?.(description);
      if (!(description.name in unread())) control.show(settings[description.name]);
    }
  }

  /** What stands typed in the boxes, by name, that Python has yet to read. */
  function unread() {
    const texts = {};
    for (const { typed, moved = {} } of [asked ?? {}, ...steps]) {
      Object.assign(texts, typed);
      for (const name of Object.keys(moved)) delete texts[name];
    }
    return texts;
  }

  const needsPython = () => steps.some((step) => !step.moved);

  function follow() {
    const frame = held.get(settings);
    if (frame) stage.show(frame);
    const typing = Object.keys(unread()).length > 0;
    stage.markStale(nameOf(stage.frame.settings) !== nameOf(settings) || typing);
    if (![asked, ...steps].some((step) => step?.drag)) for (const go of whenSettled.splice(0)) go();
    for (const saver of savers) saver.disabled = !stage.frame.png.length;
    clearTimeout(resting);
    if (frame && !needsPython()) resting = setTimeout(ask, AT_REST_MS);
    else ask();
    lookAheadAfterPaint();
  }

  async function request(message) {
    const view = message.view ?? stage.view;
    const reply = await host.ask({ ...message, view });
    describe(reply.controls);
    for (const frame of reply.frames) {
      Object.assign(frame, { view, dark: view.dark });
      if (view === stage.view) held.add(frame);
    }
    return reply;
  }

  async function ask() {
    if (asked || failed || !stage.view || (refits && pressed)) return;
    while (steps[0]?.moved) Object.assign(agreed, steps.shift().moved);
    const draw = !held.get(agreed);
    if (!draw && heard === nameOf(agreed) && !steps.length) return;
    [asked, heard] = [steps.shift() ?? {}, nameOf(agreed)];
    try {
      const { moved, refusals, frames, file } = await request({ ...asked, settings: agreed, draw });
      const { typed = {} } = asked;
      const standing = Object.keys(typed).some((name) => unread()[name] === typed[name]);
      if (refusals.length && standing) refusal.textContent = refusals.join(" ");
      asked = {};
      // The reader's later steps win over this one.
      const now = Object.assign({}, Object.assign(agreed, moved), ...steps.map((step) => step.moved));
      const names = Object.keys({ ...moved, ...typed }).filter((name) => !(name in unread()));
      put(Object.fromEntries(names.map((name) => [name, now[name]])));
      if (file) download(file.name, file.bytes);
      // Python runs behind the hand, but its frame is nearer than the one on show.
      if (frames.length && !held.get(settings)) stage.show(frames[0]);
      if (Object.keys(moved).length) heard = nameOf(frames[0].settings);
    } catch {
      failed = !needsPython(); // the host has said why
      if (failed) {
        steps.length = 0;
        put(Object.assign(agreed, stage.frame.settings)); // to agree with the picture
      }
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
        const earlier = steps.at(-1)?.typed;
        wish({ typed: { ...(earlier && !(name in earlier) && steps.pop().typed), [name]: text } });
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
    settings: () => ({
      ...Object.fromEntries(
        [...controls]
          .filter(([name]) => settings[name] !== example[name])
          .map(([name, control]) => [name, control.text(settings[name])]),
      ),
      ...unread(),
    }),
    /** A promise for when those are known: only Python can say where a drag has led. */
    settled: () =>
      new Promise((resolve) => {
        whenSettled.push(resolve);
        follow();
      }),
    /** Take such text as if it were typed. Unknown names are passed over. */
    set(texts) {
      for (const [name, text] of Object.entries(texts)) controls.get(name)?.enter(String(text));
    },
    reset,
  };
}
