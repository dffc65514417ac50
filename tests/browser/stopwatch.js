// Times the first slider of a cell's outputs. Call it with that element.
outputs => {
  const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
  const handle = outputs.querySelector(".noUi-handle");
  const picture = () => outputs.querySelector("img, canvas");
  const pictured = Boolean(picture());
  const content = () =>
    pictured ? picture()?.src : outputs.querySelector(".widget-html-content").textContent;

  let painted = [], shown = content(), lastFrame;
  // A task queued from an animation frame runs once that frame has been painted.
  const notePaint = () => requestAnimationFrame(frame => {
    if (frame !== lastFrame) setTimeout(() => painted.push(performance.now()));
    lastFrame = frame;
  });
  new MutationObserver(async () => {
    const next = content();
    if (!next || next === shown) return;
    shown = next;
    await picture()?.decode().catch(() => {});
    notePaint();
  }).observe(outputs, { childList: true, subtree: true, attributeFilter: ["src"] });
  for (const canvas of outputs.querySelectorAll("canvas")) {  // ipympl draws on these
    const context = canvas.getContext("2d"), draw = context.drawImage.bind(context);
    context.drawImage = (...image) => { draw(...image); notePaint(); };
  }

  const settle = async ms => {
    let count;
    do { count = painted.length; await pause(ms); } while (count < painted.length);
  };
  const press = key => handle.dispatchEvent(new KeyboardEvent("keydown", { key }));
  return {
    async step(key) {
      await pause(20 * Math.random());  // start anywhere in the screen's refresh cycle
      painted = [];
      const pressed = performance.now();
      press(key);
      while (!painted.length) {
        if (performance.now() > pressed + 20000) throw Error(`${key} changed nothing`);
        await pause(5);
      }
      const seconds = (painted[0] - pressed) / 1000;
      await settle(60);
      return seconds;
    },
    // From one end to the other in two seconds, at 60 mouse events a second.
    async drag(patience) {
      press("End");
      await settle(patience);
      const expected = content();
      press("Home");
      await settle(patience);
      const { x, y } = handle.getBoundingClientRect();
      const track = handle.closest(".noUi-base").offsetWidth + 2;
      const mouse = (type, share) => handle.dispatchEvent(new MouseEvent(type, {
        bubbles: true, buttons: 1, clientX: x + share * track, clientY: y,
      }));
      painted = [];
      mouse("mousedown", 0);
      const began = performance.now();
      for (let share = 0; share < 1; mouse("mousemove", share)) {
        await pause(16);
        share = (performance.now() - began) / 2000;
      }
      mouse("mouseup", 1);
      const released = performance.now();
      await settle(patience);
      return {
        rate: painted.filter(time => time <= released).length / 2,
        late: painted.filter(time => time > released).length,
        right: content() === expected,
      };
    },
  };
}
