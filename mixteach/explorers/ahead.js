// Holds frames that the kernel has drawn, and shows the one that matches the controls.
// Without this script the explorer still works, with a trip to the kernel for each frame.
const BATCH = 6;  // few enough that a real move never waits long behind them
const REACH = 100;  // positions on each side of the handle
const MOST_HELD = 600;  // about 15 MB

const panel = this.closest(".mixteach");
if (!panel || panel.holdsFrames) return;  // moving a cell loads its scripts again
panel.holdsFrames = true;
const held = new Map();
let shown, underHand, waiting = false;

// Looked up at each use, as the widgets render one by one.
const view = () => panel.querySelector(".mixteach-view .widget-html-content");
const controls = () => [...panel.querySelectorAll(".widget-slider, select, [type=checkbox]")];
// A slider's readout is the number that the reader sees, and so the one to match.
const settings = () => controls().map(control => control.matches(".widget-slider")
  ? parseFloat(control.querySelector(".widget-readout").textContent.replace("−", "-"))
  : control.selectedIndex ?? Number(control.checked));
const settingsOf = frame => frame.dataset.settings.split(",").map(Number);
const gap = frame =>
  settings().reduce((sum, now, i) => sum + Math.abs(now - settingsOf(frame)[i]), 0);

function hold(frame) {
  held.set(String(settingsOf(frame)), frame);
  if (held.size > MOST_HELD) held.delete(held.keys().next().value);
}

function show(frame) {
  shown = frame;
  if (view().firstChild !== frame) view().replaceChildren(frame);
}

function follow() {
  const arrived = view()?.firstChild;
  if (!arrived) return;
  if (arrived !== shown) {
    hold(arrived);
    // The kernel runs behind the hand, so its frame may be older than the one on show.
    const stale = shown && (gap(shown) < gap(arrived) || shown.isEqualNode(arrived));
    show(stale ? shown : arrived);
  }
  const match = held.get(String(settings()));
  if (match && gap(shown)) show(match);
  if (underHand && !waiting) ask();
}

function ask() {
  const now = settings(), moved = controls().indexOf(underHand), names = [];
  if (moved < 0 || now.some(isNaN)) return;
  const { range, step } = underHand.querySelector(".noUi-target").noUiSlider.options;
  const here = Math.round((now[moved] - range.min) / step);
  for (let turn = 0; turn <= 2 * REACH && names.length < BATCH; turn++) {
    const offset = turn % 2 ? (turn + 1) / 2 : -turn / 2;  // 0, 1, −1, 2, −2, …
    now[moved] = Number((range.min + (here + offset) * step).toFixed(9));
    const onTrack = range.min <= now[moved] && now[moved] <= range.max;
    if (onTrack && !held.has(String(now))) names.push(String(now));
  }
  if (!names.length) return;
  waiting = true;
  const wanted = panel.querySelector(".mixteach-wanted input");
  wanted.value = [performance.now(), ...names].join(" ");  // a repeat must count as a change
  wanted.dispatchEvent(new Event("change", { bubbles: true }));
}

new MutationObserver(changes => {
  for (const { target, addedNodes: [added] } of changes) {
    if (!target.matches(".mixteach-drawn .widget-html-content")) continue;
    if (added) hold(added.content.firstChild);
    waiting = Boolean(added);
  }
  follow();
}).observe(panel, { childList: true, subtree: true });
panel.addEventListener("change", follow);
for (const type of ["pointerover", "focusin", "keydown"]) {
  panel.addEventListener(type, ({ target, buttons }) => {
    if (!buttons) underHand = target.closest(".widget-slider");  // a drag may stray
    follow();
  }, true);
}
follow();
