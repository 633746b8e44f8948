function render({ model, el }) {
  const parts = frame(model, el, "board", "Chess board");
  const { stage, controls, status, show, follow, send } = parts;
  const undo = addButton(controls, "Undo", "Undo", () => send({ action: "undo" }));
  addButton(controls, "Flip", "Flip", () => send({ action: "flip" }));
  const board = playable(parts);
  const ending = add(stage, "div", "pw-ending");
  const [result, cause] = [add(ending, "strong", ""), add(ending, "span", "")];
  const claim = addButton(controls, "Claim draw", "Claim draw", () => send({ action: "claim" }));
  const resume = addButton(controls, "Reply", "Let the opponent reply", () =>
    send({ action: "resume" }),
  );
  onKeys(board.entry, { Escape: board.focus });

  follow("_view", (view) => {
    const focus = focusOf(stage);
    show(view);
    board.draw(view);
    enable(undo, view.undoable);
    claim.hidden = !view.claimable;
    resume.hidden = !view.resumable;
    if ([claim, resume].includes(focus) && focus.hidden) board.focus();
    ending.hidden = !view.ending;
    status.classList.toggle("pw-over", Boolean(view.ending));
    [result.textContent, cause.textContent] = view.ending ?? ["", ""];
  });
  return parts.stop;
}

export default { initialize, render };
