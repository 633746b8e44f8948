function render({ model, el }) {
  const { root, stage, picture, controls, status, show } = frame(el);
  root.classList.add("pw-board");
  const undo = addButton(controls, "Undo", "Undo", () => model.send({ action: "undo" }));
  addButton(controls, "Flip", "Flip", () => model.send({ action: "flip" }));

  const veil = add(stage, "div", "pw-veil");
  const choices = add(veil, "div", "pw-choices");
  veil.addEventListener("click", (event) => {
    if (event.target === veil) model.send({ action: "cancel" });
  });

  // The picture lets the pointer through to this element, which no redrawing replaces mid-click.
  picture.addEventListener("click", (event) => {
    const toPicture = picture.firstElementChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    model.send({ action: "click", x, y });
  });

  return follow(model, "_view", (view) => {
    show(view);
    status.classList.toggle("pw-error", view.refused);
    enable(undo, view.undoable);
    veil.hidden = view.choices.length === 0;
    choices.replaceChildren();
    for (const { letter, name, picture } of view.choices) {
      const choose = () => model.send({ action: "promote", letter });
      addButton(choices, "", `Promote to ${name}`, choose).innerHTML = picture;
    }
  });
}

export default { render };
