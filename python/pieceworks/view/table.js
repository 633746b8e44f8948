function render({ model, el }) {
  const parts = frame(model, el, "table", "Mahjong table");
  const { root, column, stage, controls, status, show, follow, send } = parts;
  const view = () => model.get("_view");
  const sends = (action, more) => () => send({ action, ...more });
  const take = (index) => send({ action: "take", index, turn: view().turn });
  // The bots answer at once, so the second half of a double click would take another turn.
  // So would Enter, again and again, if it is held down.
  root.addEventListener(
    "click",
    (event) => event.detail > 1 && event.target.closest(".pw-turn") && event.stopPropagation(),
    true,
  );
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
  const advice = add(column, "table", "pw-advice pw-turn");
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

  const drawHand = ({ tiles, review }) => {
    hand.hidden = Boolean(review);
    hand.replaceChildren();
    for (const { box, label, index } of tiles) {
      const tile = addButton(hand, "", label, () => take(index));
      tile.className = "pw-place";
      position(tile, box);
      enable(tile, index !== null);
    }
    const playable = hand.querySelectorAll('[aria-disabled="false"]');
    rove(playable[playable.length - 1] ?? hand.lastChild);
  };
  const drawAdvice = ({ advice: rows, review }) => {
    advice.hidden = rows.length === 0;
    advice.replaceChildren();
    const head = add(advice, "tr", "");
    for (const title of ["Best first", "Points from here", "Wins"]) add(head, "th", "", title);
    for (const { index, action, points, wins } of rows) {
      const row = add(advice, "tr", "");
      const cell = add(row, "td", "", review ? action : "");
      if (!review) addButton(cell, action, `Advised: ${action}`, () => take(index));
      add(row, "td", "", points);
      add(row, "td", "", wins);
    }
  };

  follow("_view", (shown) => {
    const focused =
      document.activeElement?.closest(".pw-turn") && root.contains(document.activeElement);
    show(shown);
    drawHand(shown);
    drawAdvice(shown);
    actions.replaceChildren();
    for (const { label, index } of shown.actions)
      addButton(actions, label, label, () => take(index));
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
      const tile = hand.querySelector('[tabindex="0"][aria-disabled="false"]');
      (tile ?? actions.firstChild ?? root).focus({ preventScroll: true });
    }
  });
  return parts.stop;
}

export default { render };
