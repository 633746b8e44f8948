function render({ model, el }) {
  const parts = frame(model, el, "table", "Mahjong table");
  const { root, column, stage, controls, status, show, follow, send, sends } = parts;
  const view = () => model.get("_view");
  const take = (index) => send({ action: "take", index, turn: view().turn });
  const pick = (place) => send({ action: "pick", place, turn: view().turn });
  // The bots answer at once, so the second half of a double click would take another turn, or press
  // whatever has come to lie there. So would Enter, again and again, if it is held down.
  let wasTurn = false;
  const swallow = (event) => {
    if (event.detail === 1) wasTurn = Boolean(event.target.closest(".pw-turn"));
    if (event.detail < 2 || !wasTurn) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener("mousedown", swallow, true);
  root.addEventListener("click", swallow, true);
  root.addEventListener(
    "keydown",
    (event) =>
      event.repeat &&
      event.key === "Enter" &&
      event.target.closest(".pw-turn") &&
      event.preventDefault(),
    true,
  );

  const hand = add(stage, "div", "pw-layer pw-turn");
  describe(hand, { role: "toolbar", "aria-label": "Your tiles" });
  const actions = add(controls, "div", "pw-actions pw-turn");
  const resume = addButton(controls, "Continue", "Let the bots play", sends("resume"));

  const review = add(controls, "div", "pw-review");
  const keys = {
    Home: sends("go", { step: 0 }),
    ArrowLeft: sends("step", { by: -1 }),
    ArrowRight: sends("step", { by: 1 }),
    End: () => send({ action: "go", step: view().review?.steps }),
  };
  const back = [
    addButton(review, "«", "Start", keys.Home),
    addButton(review, "‹", "Previous action", keys.ArrowLeft),
  ];
  const forward = [
    addButton(review, "›", "Next action", keys.ArrowRight),
    addButton(review, "»", "End", keys.End),
  ];
  const slider = describe(add(review, "input", ""), { type: "range", "aria-label": "Step" });
  slider.addEventListener("change", () => send({ action: "go", step: slider.valueAsNumber }));
  const open = addButton(review, "All hands", "All hands", sends("open"));
  const advise = addButton(controls, "Advise", "Advise", sends("advise"));
  advise.classList.add("pw-apart");
  const numerals = addButton(controls, "123", "Arabic numerals", sends("numerals"));

  const log = add(column, "div", "pw-log");
  const advice = add(root, "table", "pw-advice pw-turn");
  const results = add(column, "ul", "pw-results");
  status.after(log);

  const rove = (tile) =>
    [...hand.children].forEach((each) => (each.tabIndex = each === tile ? 0 : -1));
  hand.addEventListener("focusin", (event) => rove(event.target));
  onKeys(hand, {
    ArrowLeft: ({ target }) => target.previousSibling?.focus(),
    ArrowRight: ({ target }) => target.nextSibling?.focus(),
  });
  onKeys(root, keys);
  root.tabIndex = -1;

  const drawHand = ({ tiles, review, giving }) => {
    hand.hidden = Boolean(review);
    hand.replaceChildren();
    tiles.forEach(({ box, label, index, picked }, place) => {
      const tile = addButton(hand, "", label, () => (giving ? pick(place) : take(index)));
      tile.className = "pw-place";
      position(tile, box);
      enable(tile, picked || index !== null);
      if (giving) tile.setAttribute("aria-pressed", picked);
    });
    const playable = hand.querySelectorAll('[aria-disabled="false"]');
    rove(playable[playable.length - 1] ?? hand.lastChild);
  };
  const drawAdvice = ({ advice: rows, review }) => {
    const opens = advice.hidden && rows.length > 0;
    advice.hidden = rows.length === 0;
    advice.replaceChildren();
    const head = add(advice, "tr", "");
    for (const title of ["Best first", "Points from here", "Wins"]) add(head, "th", "", title);
    for (const { index, place, action, points, wins } of rows) {
      const row = add(advice, "tr", "");
      const cell = add(row, "td", "", review ? action : "");
      if (!review)
        addButton(cell, action, `Advised: ${action}`, () =>
          place === null ? take(index) : pick(place),
        );
      add(row, "td", "", points);
      add(row, "td", "", wins);
    }
    if (opens && root.matches(":focus-within, :hover")) advice.scrollIntoView({ block: "nearest" });
  };

  follow("_view", (shown) => {
    const focus = focusOf(root);
    const focused = focus?.closest(".pw-turn") && root.contains(focus);
    const place = [...hand.children].indexOf(focus);
    show(shown);
    drawHand(shown);
    drawAdvice(shown);
    actions.replaceChildren();
    for (const { label, index } of shown.actions)
      addButton(actions, label, label, () => take(index));
    if (shown.giving) {
      const give = () => send({ action: "give", turn: view().turn });
      enable(addButton(actions, "Give these three", "Give these three", give), shown.giving.ready);
    }
    log.textContent = shown.log;
    results.replaceChildren();
    for (const line of shown.results) add(results, "li", "", line);
    resume.hidden = !shown.resumable;
    enable(advise, shown.advisable);
    numerals.setAttribute("aria-pressed", shown.numerals);
    review.hidden = !shown.review;
    if (shown.review) {
      const { step, steps } = shown.review;
      Object.assign(slider, { max: steps, value: step });
      back.forEach((button) => enable(button, step > 0));
      forward.forEach((button) => enable(button, step < steps));
      open.setAttribute("aria-pressed", shown.review.open);
    }
    if (focused) {
      const last = hand.querySelector('[tabindex="0"][aria-disabled="false"]');
      const tile = shown.giving?.ready ? null : (shown.giving && hand.children[place]) || last;
      (tile ?? actions.firstChild ?? root).focus({ preventScroll: true });
    }
  });
  return parts.stop;
}

export default { initialize, render };
