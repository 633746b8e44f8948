// A board that is played on: its squares, the pointer, promotions and typed moves.

const DRAG_AFTER = 4; // pixels

// The squares and pockets, as elements over the picture. They outlast its redrawing, and with it
// the focus and a finger's hold.
function overlay(stage) {
  const grid = add(stage, "div", "pw-layer");
  describe(grid, { role: "grid", "aria-label": "Squares. Arrow keys move, and Enter selects" });
  const tray = add(stage, "div", "pw-layer");
  const places = new Map();
  let rows = [];

  const mark = (element, place) => {
    position(element, place.box);
    element.dataset.place = place.name;
    element.setAttribute("aria-label", place.label);
    element.classList.toggle("pw-movable", place.movable);
    element.classList.toggle("pw-reachable", Boolean(place.target));
    places.set(place.name, { ...place, element });
  };
  const rove = (cell) => rows.flat().forEach((each) => (each.tabIndex = each === cell ? 0 : -1));
  grid.addEventListener("focusin", (event) => rove(event.target));

  const draw = (view) => {
    places.clear();
    if (rows.length !== view.rows.length || rows[0].length !== view.rows[0].length) {
      grid.replaceChildren();
      rows = view.rows.map((squares) => {
        const row = describe(add(grid, "div", ""), { role: "row" });
        return squares.map(() => describe(add(row, "div", "pw-place"), { role: "gridcell" }));
      });
      rove(rows.at(-1)[0]);
    }
    view.rows.forEach((squares, down) =>
      squares.forEach((square, across) => {
        mark(rows[down][across], square);
        rows[down][across].setAttribute("aria-selected", square.selected);
      }),
    );
    while (tray.children.length > view.pockets.length) tray.lastChild.remove();
    view.pockets.forEach((pocket, n) => {
      const slot = tray.children[n] ?? add(tray, "div", "pw-place");
      mark(
        describe(slot, { role: "button", tabindex: 0, "aria-pressed": pocket.selected }),
        pocket,
      );
    });
  };

  const move = (across, down) => (event) => {
    const row = rows.findIndex((cells) => cells.includes(event.target));
    rows[row + down]?.[rows[row].indexOf(event.target) + across]?.focus();
  };
  onKeys(grid, {
    ArrowLeft: move(-1, 0),
    ArrowRight: move(1, 0),
    ArrowUp: move(0, -1),
    ArrowDown: move(0, 1),
  });
  const at = ({ clientX: x, clientY: y }) =>
    [...places.values()].find(({ element }) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return left <= x && x < right && top <= y && y < bottom;
    });
  return { draw, at, places, focus: () => grid.querySelector('[tabindex="0"]').focus() };
}

// Reports clicks and drags. A dragged piece is a copy, and stays where it is let go until Python
// has answered. With a pen, a drag draws an arrow and a click a ring.
function pointing({ stage, picture, send }, { at, places }, pen) {
  let press = null;
  let dragged = false; // the click that ends a drag is not another

  const drawing = (name) =>
    picture.querySelector(
      name.endsWith("@")
        ? `.pw-pocket[data-piece="${name[0]}"]`
        : `.pw-piece[data-square="${name}"]`,
    );
  const fade = () => press?.ghost && drawing(press.place.name)?.classList.add("pw-lifted");
  const carry = (ghost, x, y) => {
    const { left, top } = stage.getBoundingClientRect();
    Object.assign(ghost.style, { left: `${x - left}px`, top: `${y - top}px` });
  };
  const hover = (place) =>
    places.forEach((each) => each.element.classList.toggle("pw-hover", each === place));
  const lift = () => {
    const art = drawing(press.place.name)?.querySelector("g");
    if (!art) return;
    press.ghost = add(stage, "div", "pw-ghost");
    press.ghost.style.width = `${places.get("a1").element.offsetWidth * 1.1}px`;
    press.ghost.innerHTML = `<svg viewBox="0 0 100 100">${art.parentNode.innerHTML}</svg>`;
    press.ghost.querySelectorAll("title, svg > text:last-child").forEach((part) => {
      if (part.tagName === "title" || press.place.name.endsWith("@")) part.remove();
    });
    fade();
    // A shaky click on a target must not lose the selection.
    if (press.place.movable && !press.place.target)
      send({ action: "lift", place: press.place.name });
  };
  const marking = (source, target, color) =>
    target && !(source + target).includes("@") ? { action: "mark", source, target, color } : null;
  const end = (message) => {
    const { ghost } = press;
    press = null;
    hover(null);
    const settle = () => {
      ghost?.remove();
      picture.querySelectorAll(".pw-lifted").forEach((each) => each.classList.remove("pw-lifted"));
      fade();
    };
    if (message) send(message, settle);
    else settle();
  };

  stage.addEventListener("pointerdown", (event) => {
    const place = places.get(event.target.dataset.place);
    if (press) return end({ action: "cancel" }); // a second finger
    dragged = false;
    const color = pen(event);
    if (!place || (event.button !== 0 && !color)) return;
    press = { place, color, id: event.pointerId, x: event.clientX, y: event.clientY };
    event.target.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId) return;
    if (press.color) return hover(at(event));
    const distance = Math.hypot(event.clientX - press.x, event.clientY - press.y);
    if (!press.ghost && distance > DRAG_AFTER) lift();
    if (!press.ghost) return;
    carry(press.ghost, event.clientX, event.clientY);
    hover(at(event));
  });
  stage.addEventListener("pointerup", (event) => {
    if (press?.id !== event.pointerId) return;
    const [source, target] = [press.place.name, at(event)];
    dragged = Boolean(press.ghost || press.color) || target?.name !== source;
    if (!dragged) return end();
    if (press.color) return end(marking(source, target?.name, press.color));
    if (target?.name === source) {
      // A shaky click has lifted its piece already, which a second click would let go.
      const { movable, target: isTarget, selected } = press.place;
      const isLifted = press.ghost && movable && !isTarget && !selected;
      return end({ action: isLifted ? "lift" : "click", place: source });
    }
    if (!target || target.name.endsWith("@")) return end({ action: "cancel" });
    const { x, y, width, height } = target.element.getBoundingClientRect();
    if (press.ghost) carry(press.ghost, x + width / 2, y + height / 2);
    end({ action: "drag", source, target: target.name });
  });
  stage.addEventListener("pointercancel", () => press && end(press.ghost && { action: "cancel" }));
  stage.addEventListener("click", (event) => {
    const { place } = event.target.dataset;
    // A screen reader's click has no pointer, and so no count.
    if (dragged && event.detail > 0) return;
    if (place && pen(event)) send(marking(place, place, pen(event)) ?? { action: "cancel" });
    else if (place) send({ action: "click", place });
    else if (!event.target.closest(".pw-choices")) send({ action: "cancel" });
  });
  return { fade, cancel: () => (press ? end({ action: "cancel" }) : send({ action: "cancel" })) };
}

// Makes the board of a frame playable. `pen` gives the colour that an event draws in, if it draws.
function playable(parts, pen = () => null) {
  const { root, stage, picture, send } = parts;
  picture.setAttribute("aria-hidden", "true"); // the grid says it all
  const squares = overlay(stage);
  const pointer = pointing(parts, squares, pen);
  const veil = add(stage, "div", "pw-veil");
  const choices = add(veil, "div", "pw-choices");
  const entry = describe(add(parts.controls, "input", "pw-entry"), {
    "aria-label": "Type a move, then Enter",
    placeholder: "Type a move",
    maxlength: 32,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });

  const choose = (event) => event.target.click();
  onKeys(stage, { Enter: choose, " ": choose, Escape: pointer.cancel });
  onKeys(entry, {
    Enter: (event) => {
      const [text, color] = [entry.value, pen(event)];
      if (text.trim()) send({ action: color ? "mark" : "type", text, color });
      entry.value = "";
      entry.isTypedIn = false;
    },
  });
  // From the first letter until Enter, undo is the box's own, even if all has been erased.
  entry.addEventListener("input", () => (entry.isTypedIn = true));
  entry.addEventListener("blur", () => (entry.isTypedIn = Boolean(entry.value)));
  claimKeys(entry, (event) => entry.isTypedIn && !isPlain(event) && /^[zy]$/i.test(event.key));
  // Anywhere else in the widget, a letter begins a move.
  claimKeys(
    root,
    (event) => /^[\w@]$/.test(event.key) && isPlain(event) && !isField(event.target),
    () => entry.focus({ preventScroll: true }),
  );

  let offered = "";
  const draw = (view) => {
    squares.draw(view);
    pointer.fade();
    const labels = view.choices.map(({ label }) => label).join();
    if (labels === offered && veil.hidden === !labels) return;
    offered = labels;
    const focused = stage.contains(focusOf(root));
    veil.hidden = !labels;
    choices.replaceChildren();
    for (const { letter, label, picture } of view.choices) {
      addButton(choices, "", label, () => send({ action: "promote", letter })).innerHTML = picture;
    }
    if (focused) labels ? choices.firstChild.focus() : squares.focus();
  };
  return { draw, entry, focus: squares.focus };
}
