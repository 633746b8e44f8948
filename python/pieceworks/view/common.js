// Python draws the board and decides everything. This side shows what it is sent and reports input.
// Only pictures, which Python has escaped, are set as markup. All else is set as text.

function add(parent, name, className, text = "") {
  const element = parent.appendChild(document.createElement(name));
  element.className = className;
  element.textContent = text;
  return element;
}

function addButton(parent, text, label, onClick) {
  const button = add(parent, "button", "pw-button", text);
  button.type = "button";
  button.title = label;
  button.setAttribute("aria-label", label);
  button.addEventListener("click", onClick);
  return button;
}

// Unlike `disabled`, this leaves the focus where it is, so that the keys go on working.
function enable(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

function frame(el) {
  const root = add(el, "div", "pw-widget");
  const column = add(root, "div", "pw-column");
  const stage = add(column, "div", "pw-stage");
  const picture = add(stage, "div", "pw-picture");
  const controls = add(column, "div", "pw-controls");
  const status = add(column, "div", "pw-status");
  status.setAttribute("role", "status");
  const show = (view) => {
    root.style.setProperty("--pw-size", `${view.size}px`);
    picture.innerHTML = view.picture;
    status.textContent = view.status;
  };
  return { root, stage, picture, controls, status, show };
}

// Calls `draw` with a trait's value now and at each change. Returns the function that stops it.
function follow(model, trait, draw) {
  const update = () => draw(model.get(trait));
  model.on(`change:${trait}`, update);
  update();
  return () => model.off(`change:${trait}`, update);
}
