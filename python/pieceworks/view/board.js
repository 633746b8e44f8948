function render({ model, el }) {
  const parts = frame(model, el, "board", "Chess board");
  const { stage, controls, status, show, follow, sends } = parts;
  const undo = addButton(controls, "Undo", "Undo", sends("undo"));
  addButton(controls, "Flip", "Flip", sends("flip"));
  const board = playable(parts);
  const ending = add(stage, "div", "pw-ending");
  const [result, cause] = [add(ending, "strong", ""), add(ending, "span", "")];
  const claim = addButton(controls, "Claim draw", "Claim draw", sends("claim"));
  const resume = addButton(controls, "Reply", "Let the opponent reply", sends("resume"));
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
