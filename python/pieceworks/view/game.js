const DEEPEST_INDENT = 6; // variations within more than this are set off by brackets alone

// Many systems have no font with ⩲ or ⩱, so the style sheet makes them of + and =.
function stackSigns(entry) {
  const parts = entry.textContent.split(/([⩲⩱])/);
  entry.replaceChildren();
  parts.forEach((part, n) => {
    if (n % 2 === 0) return entry.append(part);
    const sign = add(entry, "span", "pw-sign");
    [sign.dataset.over, sign.dataset.under] = part === "⩲" ? "+=" : "=+";
    add(sign, "span", "pw-unseen", part);
  });
}

// Fills `list` with the movetext. Returns the element of each move, by its stop.
function writeMoves(list, entries) {
  const [moves, open] = [new Map(), [list]];
  list.replaceChildren();
  for (const { kind, text, stop, meaning, grade } of entries) {
    const parent = open.at(-1);
    if (kind === "open" && open.length <= DEEPEST_INDENT) {
      const variation = add(parent, "div", "pw-variation");
      open.push(describe(variation, { role: "group", "aria-label": "Variation" }));
    } else if (kind === "open") {
      parent.append("(");
      open.push(parent);
    } else if (kind === "close") {
      if (open.pop() === open.at(-1)) parent.append(") ");
    } else {
      const entry = add(parent, "span", `pw-${kind}`, text);
      parent.append(" ");
      if (kind !== "move") continue;
      if (/[⩲⩱]/.test(text)) stackSigns(entry);
      Object.assign(entry.dataset, { stop, grade });
      if (meaning) entry.title = meaning;
      moves.set(stop, describe(entry, { role: "button" }));
    }
  }
  return moves;
}

// White's chances over the main line. A click goes to the nearest ply.
function evaluationGraph(parent, go) {
  const graph = add(parent, "div", "pw-graph");
  describe(graph, { role: "slider", "aria-label": "Evaluation graph", "aria-valuemin": 0 });
  let [plies, points, cursor] = [1, [], null];
  const plyAt = (event) => {
    const { left, width } = graph.getBoundingClientRect();
    return Math.min(Math.max(Math.round(((event.clientX - left) / width) * plies), 0), plies);
  };
  graph.addEventListener("click", (event) => go(plyAt(event)));
  graph.addEventListener("pointermove", (event) => {
    const ply = plyAt(event);
    graph.title = points.find((point) => point.ply === ply)?.text ?? "";
  });

  const draw = (score) => {
    [plies, points] = [score.plies || 1, score.graph ?? []];
    graph.hidden = points.length === 0;
    graph.setAttribute("aria-valuemax", plies);
    graph.replaceChildren();
    const spots = points.map(({ ply, share }) => [(100 * ply) / plies, 100 * (1 - share)]);
    // Where the evaluations begin late or end early, the rest stays blank.
    const [from, to] = [points[0]?.ply > 1 ? spots[0][0] : 0, spots.at(-1)?.[0] ?? 0];
    const curve = [[from, spots[0]?.[1] ?? 50], ...spots].map(([x, y]) => `${x}% ${y}%`);
    for (const [side, edge] of [
      ["black", 0],
      ["white", 100],
    ]) {
      const area = add(graph, "div", `pw-area pw-${side}`);
      area.style.clipPath = `polygon(${from}% ${edge}%, ${curve.join()}, ${to}% ${edge}%)`;
    }
    add(graph, "div", "pw-level");
    cursor = add(graph, "div", "pw-cursor");
    points.forEach(({ grade }, n) => {
      if (!grade) return;
      const spot = add(graph, "div", "pw-spot");
      spot.dataset.grade = grade;
      Object.assign(spot.style, { left: `${spots[n][0]}%`, top: `${spots[n][1]}%` });
    });
  };
  const point = (ply) => {
    cursor.style.left = `${(100 * ply) / plies}%`;
    graph.setAttribute("aria-valuenow", ply);
  };
  return { draw, point };
}

function render({ model, el }) {
  const parts = frame(model, el, "game", "Chess game. Arrow keys step through it");
  const { root, column, stage, picture, controls, show, follow, send, sends } = parts;
  const seats = [0, 1].map(() => {
    const row = add(column, "div", "pw-player");
    return { row, name: add(row, "span", "pw-name"), clock: add(row, "span", "pw-clock") };
  });
  const arena = add(column, "div", "pw-arena");
  stage.before(seats[0].row, arena, seats[1].row);
  arena.append(stage);
  const bar = describe(add(arena, "div", "pw-bar"), { role: "meter", "aria-label": "Evaluation" });
  const level = add(bar, "div", "pw-white");

  const panel = add(root, "div", "pw-panel");
  const heading = add(panel, "div", "pw-heading");
  const [score, occasion] = [add(heading, "span", "pw-eval"), add(heading, "span", "pw-occasion")];
  const drawEngine = engineLines(panel, parts);
  const list = add(panel, "div", "pw-moves");
  const forks = describe(add(panel, "div", "pw-forks"), {
    role: "group",
    "aria-label": "Next moves",
  });
  const graph = evaluationGraph(panel, (ply) => send({ action: "go", ply }));
  let [moves, current] = [new Map(), null];

  const start = sends("go", { ply: 0 });
  const end = () => send({ action: "go", ply: model.get("_score").plies });
  const back = [
    addButton(controls, "«", "Start", start),
    addButton(controls, "‹", "Previous move", sends("back")),
  ];
  const next = addButton(controls, "›", "Next move", sends("forward"));
  const last = addButton(controls, "»", "End", end);
  addButton(controls, "Flip", "Flip", sends("flip"));
  const below = add(root, "div", "pw-below");
  const toolbar = add(below, "div", "pw-controls");
  const tools = editTools(toolbar, parts, model.get("_score").glyphs);
  const board = playable(parts, tools.pen);
  const aids = add(toolbar, "div", "pw-group");
  const threats = Object.entries({ hanging: "Hanging", pins: "Pins" }).map(([kind, text]) => {
    const label = kind === "pins" ? "Show pins" : "Show hanging pieces";
    return { kind, button: addButton(aids, text, label, sends("threats", { kind })) };
  });
  const threatened = describe(add(below, "div", "pw-threats"), { "aria-live": "polite" });
  const comments = [
    ({ opening, move }) => opening && { ...opening, name: `Comment before ${move}` },
    ({ node, comment, stop, move }) => {
      return { node, comment, name: stop ? `Comment on ${move}` : "Comment before the first move" };
    },
  ].map((find) => commentBox(below, parts, find));

  const steps = {
    Home: start,
    ArrowUp: start,
    ArrowLeft: sends("back"),
    ArrowRight: sends("forward"),
    ArrowDown: end,
    End: end,
    "Shift+ArrowUp": sends("switch", { by: -1 }),
    "Shift+ArrowDown": sends("switch", { by: 1 }),
    "Shift+ArrowLeft": sends("leave"),
  };
  onKeys(root, steps, (event) => !isWriting(event));
  const rest = () => root.focus({ preventScroll: true });
  onKeys(board.entry, {
    Escape: () => {
      board.entry.value = "";
      rest();
    },
  });
  onKeys(stage, { Escape: rest });
  onKeys(root, { Escape: sends("cancel") }, () => picture.querySelector(".pw-fill, .pw-target"));
  // After the mouse, arrows step through the game. Only after Tab do they go from square to square.
  stage.addEventListener("pointerup", rest);
  stage.addEventListener("contextmenu", (event) => {
    if (!model.get("_view").editable) return;
    event.preventDefault();
    event.stopPropagation();
  });
  root.tabIndex = 0;
  root.addEventListener("click", (event) => {
    const { stop } = event.target.dataset;
    if (stop) send({ action: "go", stop: Number(stop) });
    if (stop || !root.matches(":focus-within")) rest();
  });

  // `scrollIntoView` would scroll the notebook as well.
  const reveal = () => {
    const top = current?.offsetTop ?? 0;
    const remark = current?.nextElementSibling;
    const last = remark?.matches(".pw-comment, .pw-result") ? remark : current;
    const bottom = last ? last.offsetTop + last.offsetHeight : 0;
    const [height, margin] = [list.clientHeight, Math.min(24, list.clientHeight / 6)];
    if (top > list.scrollTop + margin && bottom < list.scrollTop + height - margin) return;
    list.scrollTop = Math.min(Math.max(top - height / 3, bottom + margin - height), top - 4);
  };
  // The list has no size until it is on the page, which is after it is drawn.
  const resizing = new ResizeObserver(() => {
    reveal();
    comments.forEach((box) => box.fit());
  });
  resizing.observe(list);
  parts.stops.push(() => resizing.disconnect());

  const drawAnalysis = () => {
    const [view, latest] = [model.get("_view"), model.get("_analysis")];
    const analysis = view.engine?.on && latest.position === view.position ? latest : null;
    drawEngine(view, analysis);
    picture.querySelector(".pw-best")?.remove();
    const arrow = analysis?.arrows?.[Number(view.flipped)];
    if (arrow)
      picture.firstChild.insertAdjacentHTML("beforeend", `<g class="pw-best">${arrow}</g>`);

    bar.hidden = score.hidden = !view.evaluated && !view.engine;
    const reading = analysis?.reading ?? view.reading;
    score.textContent = reading?.text ?? "–";
    bar.classList.toggle("pw-flipped", view.flipped);
    if (!reading && view.engine?.on && !analysis) return; // the bar waits where it is
    const percent = 100 * (reading?.share ?? 0.5);
    describe(bar, {
      "aria-valuenow": percent.toFixed(0),
      "aria-valuetext": reading?.text ?? "none",
    });
    bar.classList.toggle("pw-unknown", !reading);
    level.style.height = `${percent}%`;
  };
  const drawView = (view) => {
    show(view);
    board.draw(view);
    root.classList.toggle("pw-fixed", !view.editable);
    picture.setAttribute("aria-hidden", view.editable);
    tools.draw(view);
    comments.forEach((box) => box.draw(view));
    for (const { kind, button } of threats) {
      button.setAttribute("aria-pressed", view.threats.kinds.includes(kind));
    }
    write(threatened, view.threats.words);
    drawAnalysis();
    back.forEach((button) => enable(button, view.stop > 0));
    enable(next, !view.last);
    enable(last, !(view.last && view.main));
    view.players.forEach(({ side, name, clock, moving }, n) => {
      seats[n].row.dataset.side = side;
      seats[n].name.textContent = seats[n].name.title = name;
      seats[n].clock.textContent = clock;
      seats[n].clock.title = `${side}'s clock`;
      seats[n].clock.classList.toggle("pw-running", moving);
    });

    graph.point(view.ply);

    forks.replaceChildren();
    for (const { stop, text } of view.forks) {
      addButton(forks, text, `Play ${text}`, () => {}).dataset.stop = stop;
    }
    current?.classList.remove("pw-current");
    current?.removeAttribute("aria-current");
    current = moves.get(view.stop);
    current?.classList.add("pw-current");
    current?.setAttribute("aria-current", "step");
    reveal();
  };

  follow("_score", (sheet) => {
    occasion.textContent = occasion.title = sheet.occasion ?? "";
    moves = writeMoves(list, sheet.entries ?? []);
    graph.draw(sheet);
    drawView(model.get("_view"));
  });
  follow("_view", drawView);
  follow("_analysis", drawAnalysis);
  return parts.stop;
}

export default { initialize, render };
