function render({ model, el }) {
  const { root, controls, show } = frame(el);
  root.classList.add("pw-game");
  const panel = add(root, "div", "pw-panel");
  const players = add(panel, "div", "pw-players");
  const occasion = add(panel, "div", "pw-occasion");
  const list = add(panel, "div", "pw-moves");
  let moves = [];

  const go = (ply) => model.send({ action: "go", ply });
  const step = (by) => model.send({ action: "step", by });
  const keys = {
    Home: () => go(0),
    ArrowUp: () => go(0),
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowDown: () => go(moves.length),
    End: () => go(moves.length),
  };
  const back = [
    addButton(controls, "«", "Start", keys.Home),
    addButton(controls, "‹", "Previous move", keys.ArrowLeft),
  ];
  const forward = [
    addButton(controls, "›", "Next move", keys.ArrowRight),
    addButton(controls, "»", "End", keys.End),
  ];
  addButton(controls, "Flip", "Flip", () => model.send({ action: "flip" }));

  // Without this, JupyterLab would take the keys to move between cells.
  root.dataset.lmSuppressShortcuts = "true";
  root.tabIndex = 0;
  root.addEventListener("click", () => {
    if (!root.matches(":focus-within")) root.focus({ preventScroll: true });
  });
  root.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  });

  const drawView = (view) => {
    show(view);
    back.forEach((button) => enable(button, view.ply > 0));
    forward.forEach((button) => enable(button, view.ply < moves.length));
    list.querySelector(".pw-current")?.classList.remove("pw-current");
    const current = moves[view.ply - 1];
    current?.classList.add("pw-current");
    // `scrollIntoView` would scroll the notebook as well.
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 3 : 0;
  };

  const drawScore = (score) => {
    players.textContent = score.players;
    occasion.textContent = score.occasion;
    list.replaceChildren();
    moves = [];
    for (const [kind, text] of score.entries ?? []) {
      const entry = add(list, "span", `pw-${kind}`, text);
      list.append(" ");
      if (kind === "move") {
        const ply = moves.push(entry);
        entry.addEventListener("click", () => go(ply));
      }
    }
    drawView(model.get("_view"));
  };

  const stops = [follow(model, "_score", drawScore), follow(model, "_view", drawView)];
  return () => stops.forEach((stop) => stop());
}

export default { render };
