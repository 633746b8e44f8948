// The parts of an analysis board: an engine's lines, and the tools that edit the game.

const PENS = ["green", "red", "blue", "yellow"];

// Returns the function that draws a view, with the analysis of its position if there is one yet.
function engineLines(parent, { send, sends }) {
  const box = describe(add(parent, "div", "pw-engine"), { role: "group", "aria-label": "Engine" });
  const head = add(box, "div", "pw-heading");
  const toggle = addButton(head, "Engine", "Engine", sends("engine"));
  const about = add(head, "span", "pw-occasion");
  const lines = add(box, "div", "pw-engine-lines");
  // The lines are rewritten many times a second, so what a click began on may be gone by its end.
  lines.addEventListener("pointerdown", ({ target, button }) => {
    if (target.line && button === 0) send({ action: "line", ...target.line });
  });

  return ({ engine, editable }, analysis) => {
    box.hidden = !engine;
    if (!engine) return;
    toggle.setAttribute("aria-pressed", engine.on);
    const depth = analysis?.depth ? `depth ${analysis.depth}` : "";
    const progress = engine.on && !analysis?.done ? `${depth}…` : depth;
    about.textContent = about.title = [progress, engine.name].filter(Boolean).join(" · ");
    lines.hidden = !engine.on;
    lines.replaceChildren();
    if (analysis?.error) add(lines, "div", "pw-error", analysis.error);
    for (const { reading, moves } of analysis?.lines ?? []) {
      const row = add(lines, "div", "pw-engine-line");
      add(row, "b", "", reading?.text ?? "–");
      moves.forEach(({ text }, n) => {
        const move = add(row, "span", editable ? "pw-engine-move" : "", text);
        const ucis = moves.slice(0, n + 1).map(({ uci }) => uci);
        if (editable) move.line = { moves: ucis, position: analysis.position };
        row.append(" ");
      });
    }
  };
}

// A comment, whole. It is saved by Enter, or by leaving it. `find` gives a view's node, its
// comment and a name for that, or null if the view has no place for this comment.
function commentBox(parent, { root, send }, find) {
  const text = add(parent, "div", "pw-note");
  const field = describe(add(parent, "textarea", "pw-note pw-entry"), { rows: 1 });
  let [shown, draft] = [null, null]; // the view, and the node that is being written of
  const fit = () => {
    field.style.height = "auto";
    if (field.scrollHeight) field.style.height = `${field.scrollHeight + 2}px`;
  };
  const draw = (view) => {
    shown = view;
    const { comment = "", name = "" } = find(view) ?? {};
    text.hidden = view.editable || !comment;
    field.hidden = !view.editable || (!name && draft === null);
    text.textContent = comment;
    if (draft === null) {
      field.value = comment;
      describe(field, { placeholder: name, "aria-label": name });
    }
    fit();
  };
  const save = () => {
    if (draft !== null)
      send({ action: "comment", node: draft, text: field.value }, () => draw(shown));
    draft = null;
  };
  // A bad game is refused at the first letter, before there are words to lose.
  field.addEventListener("beforeinput", (event) => {
    if (!shown.bad) return;
    event.preventDefault();
    send({ action: "write" });
  });
  field.addEventListener("input", () => {
    draft ??= find(shown).node;
    fit();
  });
  field.addEventListener("blur", save);
  const leave = () => root.focus({ preventScroll: true });
  onKeys(field, {
    Enter: leave,
    Escape: () => {
      draft = null;
      draw(shown);
      leave();
    },
  });
  // Shift+Enter breaks the line, and Ctrl+Z is the field's. Any other chord may save or run a cell.
  const isOurs = (event) => (isPlain(event) ? event.key === "Enter" : /^[zy]$/i.test(event.key));
  claimKeys(field, isOurs);
  field.addEventListener(
    "keydown",
    (event) => /^(s|Enter)$/.test(event.key) && !isPlain(event) && save(),
  );
  return { draw, fit };
}

function addSelect(parent, label, options) {
  const select = describe(add(parent, "select", "pw-button"), {
    "aria-label": label,
    title: label,
  });
  for (const [value, text] of options) add(select, "option", "", text).value = value;
  return select;
}

// The buttons that edit. `pen` gives the colour that an event on the board draws in, if it draws.
function editTools(parent, { root, send, sends }, glyphs) {
  const lines = add(parent, "div", "pw-group");
  const promote = addButton(lines, "Promote", "Promote this variation", sends("promote_line"));
  const remove = addButton(lines, "Delete", "Delete from this move on", sends("delete"));
  const undo = addButton(lines, "Undo", "Undo", sends("undo"));
  const redo = addButton(lines, "Redo", "Redo", sends("redo"));

  const signs = add(parent, "div", "pw-group pw-signs");
  const [ofMove, ofPosition] = glyphs;
  const buttons = ofMove.map(({ nag, sign, meaning }) =>
    Object.assign(addButton(signs, sign, meaning, sends("glyph", { nag })), { nag }),
  );
  const lists = add(parent, "div", "pw-group");
  const verdicts = ofPosition.map(({ nag, meaning }) => [nag, meaning]);
  const verdict = addSelect(lists, "Judge the position", [["", "Position"], ...verdicts]);
  let [judged, editable] = ["", false];
  verdict.addEventListener("change", () =>
    send({ action: "glyph", nag: Number(verdict.value || judged) }, () => (verdict.value = judged)),
  );
  const pens = PENS.map((color) => [color, `Draw in ${color}`]);
  const chosen = addSelect(lists, "Move or draw", [["", "Move pieces"], ...pens]);
  chosen.addEventListener("change", () =>
    root.classList.toggle("pw-drawing", Boolean(chosen.value)),
  );

  // One Delete too many, or an undo of the erasing, is meant for a box even once that is empty.
  onKeys(
    root,
    { Delete: sends("delete") },
    (event) => editable && !isField(event.target) && !event.repeat,
  );
  const keys = {
    "Ctrl+z": sends("undo"),
    "Ctrl+Shift+z": sends("redo"),
    "Ctrl+y": sends("redo"),
  };
  onKeys(root, keys, (event) => editable && !isWriting(event) && !event.target.isTypedIn);

  // The right button draws as on Lichess: Shift or Ctrl for red, Alt for blue, and both for yellow.
  const pen = ({ button, shiftKey, ctrlKey, altKey }) => {
    if (!editable) return null;
    const held = (shiftKey || ctrlKey) + 2 * altKey;
    return button === 2 ? (!held && chosen.value) || PENS[held] : chosen.value;
  };
  const draw = (view) => {
    editable = view.editable;
    for (const group of [lines, signs, lists]) group.hidden = !editable;
    enable(promote, !view.main);
    enable(remove, view.stop > 0);
    enable(undo, view.undoable);
    enable(redo, view.redoable);
    for (const button of buttons) {
      enable(button, view.stop > 0);
      button.setAttribute("aria-pressed", view.nags.includes(button.nag));
    }
    verdict.value = judged = ofPosition.find(({ nag }) => view.nags.includes(nag))?.nag ?? "";
    verdict.disabled = !view.stop;
  };
  return { draw, pen };
}

// Whether a key is a field's own. The box for moves gives them up while it is empty.
function isWriting({ target }) {
  return isField(target) && !(target.matches("input") && !target.value);
}
