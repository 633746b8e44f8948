// Python draws the pictures and decides everything. This side shows what it is sent and reports
// input. Only pictures, which Python has escaped, are set as markup. All else is set as text.

const SLOW = 1200; // milliseconds without an answer, after which the user is told so
const NO_KERNEL = "A still picture: the kernel has gone. Run the cell again to use the widget.";

function add(parent, name, className, text = "") {
  const element = parent.appendChild(document.createElement(name));
  element.className = className;
  element.textContent = text;
  return element;
}

function describe(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// A live region that is rewritten is read out again, even if it says the same.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function addButton(parent, text, label, onClick) {
  const button = add(parent, "button", "pw-button", text);
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") !== "true") onClick();
  });
  return describe(button, { type: "button", title: label, "aria-label": label });
}

// Unlike `disabled`, this leaves the focus where it is, so that the keys go on working.
function enable(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

// Lays an element over part of a picture, given in percentages.
function position(element, [left, top, width, height]) {
  element.style.cssText = `left: ${left}%; top: ${top}%; width: ${width}%; height: ${height}%`;
}

const claims = new WeakMap(); // for each element, the tests of which keys it takes

const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);
const isField = (element) => element.matches("textarea, select, input:not([type=range])");
// The focused element, even where the widget is within a shadow tree, as in marimo.
const focusOf = (element) => element.getRootNode().activeElement;

// Takes from Jupyter the keys for which `test` holds.
function claimKeys(element, test, action = () => {}) {
  claims.set(element, [...(claims.get(element) ?? []), test]);
  element.addEventListener("keydown", (event) => {
    if (!test(event)) return;
    event.stopPropagation();
    action(event);
  });
}

// Takes the keys that `actions` names, such as "Shift+ArrowUp" or "Ctrl+z", where `applies` holds.
function onKeys(element, actions, applies = () => true) {
  const find = (event) => {
    const { altKey, ctrlKey, metaKey, shiftKey, key, isComposing } = event;
    if (altKey || isComposing || !applies(event)) return null;
    const name = key.length === 1 ? key.toLowerCase() : key;
    return actions[(ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey ? "Shift+" : "") + name];
  };
  claimKeys(element, find, (event) => {
    event.preventDefault();
    find(event)?.(event);
  });
}

// Notebook 7 sees a key before the widget does, and keeps it unless this attribute is set on the
// focused element itself, which its shortcuts match first. Left on, the attribute would swallow
// Ctrl+S too, so it is set key by key. Returns the function that stops it.
function guardKeys(root) {
  const guard = (event) => {
    if (!root.contains(event.target)) return;
    const isClaimed = (element) => claims.get(element)?.some((test) => test(event));
    event.target.toggleAttribute(
      "data-lm-suppress-shortcuts",
      event.composedPath().some(isClaimed),
    );
  };
  window.addEventListener("keydown", guard, true);
  return () => window.removeEventListener("keydown", guard, true);
}

// Calls `report` with whether a kernel is behind the widget. Returns the function that stops it.
function watchKernel(model, el, report) {
  let ended = false;
  const update = () => report(!ended && !el.classList.contains("jupyter-widgets-disconnected"));
  const observer = new MutationObserver(update);
  observer.observe(el, { attributeFilter: ["class"] });
  // That class tells of a restart or of saved state, but not of a shutdown or a crash.
  const kernel = model.widget_manager?.kernel;
  const check = () => {
    ended ||= kernel.isDisposed || ["dead", "restarting", "autorestarting"].includes(kernel.status);
    update();
  };
  const signals = [kernel?.statusChanged, kernel?.disposed];
  signals.forEach((signal) => signal?.connect?.(check));
  update();
  return () => {
    observer.disconnect();
    signals.forEach((signal) => signal?.disconnect?.(check));
  };
}

// After a reload, Jupyter has forgotten which outputs the updates of a widget are for, and has the
// still picture that was last saved. Where the notebook is within reach, this keeps them current,
// whether or not the widget is in sight. Returns the function that stops it.
function initialize({ model }) {
  const { kernel, context } = model.widget_manager ?? {};
  if (!kernel?.iopubMessage || !context) return;
  const update = (_, { header, content: { transient, data } }) => {
    if (header.msg_type !== "update_display_data") return;
    const key = model.get("_key");
    const html = (output) => [output["text/html"]].flat().join("");
    const isStale = {
      [key]: (old) => html(old).includes(`pw-still-${key}`) && html(old) !== html(data),
      [`${key}-live`]: (old) => old["application/vnd.jupyter.widget-view+json"]?.model_id === key,
    }[transient?.display_id];
    for (const { outputs } of (isStale && context.model?.cells) || []) {
      for (let n = 0; n < (outputs?.length ?? 0); n++) {
        if (isStale(outputs.get(n).data)) {
          outputs.set(n, { output_type: "display_data", data, metadata: {} });
        }
      }
    }
  };
  kernel.iopubMessage.connect(update);
  model.send({ action: "still" });
  return () => kernel.iopubMessage.disconnect(update);
}

// The parts that every widget has, and its line to Python.
function frame(model, el, kind, name) {
  const still = `.pw-still-${model.get("_key")}`; // see _still.py
  add(el, "style", "", `${still}, .jp-OutputArea-child:has(> * > ${still}) { display: none; }`);
  const root = add(el, "div", `pw-widget pw-${kind}`);
  describe(root, { role: "group", "aria-label": name });
  const column = add(root, "div", "pw-column");
  const stage = add(column, "div", "pw-stage");
  const picture = add(stage, "div", "pw-picture");
  const controls = add(column, "div", "pw-controls");
  const status = describe(add(column, "div", "pw-status"), { role: "status" });
  const announcement = describe(add(column, "div", "pw-unseen"), { "aria-live": "polite" });
  const waiting = add(column, "div", "pw-waiting", "Waiting for the kernel…");
  const fault = describe(add(column, "details", "pw-fault"), { role: "alert" });
  const [summary, trace] = [add(fault, "summary", "pw-error"), add(fault, "pre", "")];
  waiting.hidden = true;
  // To Jupyter, nearly every key is a command, such as to cut the cell or to leave it.
  const isJupyters = ({ key, shiftKey }) =>
    /^(Escape|Tab|F\d+)$/.test(key) || (shiftKey && key === "Enter");
  claimKeys(root, (event) => isPlain(event) && !isJupyters(event));

  const stops = [guardKeys(root)];
  const listen = (event, callback) => {
    model.on(event, callback);
    stops.push(() => model.off(event, callback));
  };
  // Calls `draw` with a trait's value now and at each change.
  const follow = (trait, draw) => {
    listen(`change:${trait}`, () => draw(model.get(trait)));
    draw(model.get(trait));
  };

  let [live, drawn, timer] = [true, null, null];
  const unanswered = new Map();
  const wait = () => (timer ??= setTimeout(() => (waiting.hidden = false), SLOW));
  const send = (message, then = () => {}) => {
    if (!live) return;
    const serial = Math.random(); // every view of the widget hears every answer
    unanswered.set(serial, then);
    wait();
    model.send({ ...message, serial });
  };
  const sends = (action, more) => () => send({ action, ...more });
  const stopWaiting = () => {
    clearTimeout(timer);
    [timer, waiting.hidden] = [null, true];
  };
  listen("msg:custom", ({ done }) => {
    if (!unanswered.has(done)) return;
    // Answers come in order, so one for an earlier message was lost with the connection.
    for (const [serial, then] of unanswered) {
      unanswered.delete(serial);
      then();
      if (serial === done) break;
    }
    stopWaiting();
    if (unanswered.size) wait();
  });

  const show = (view) => {
    root.style.setProperty("--pw-size", `${view.size}px`);
    if (drawn !== view.picture) picture.innerHTML = drawn = view.picture;
    write(status, live ? view.status : NO_KERNEL);
    write(announcement, view.announcement ?? "");
    status.classList.toggle("pw-error", live && Boolean(view.refused));
  };
  follow("_fault", (error) => {
    fault.hidden = !error.summary;
    summary.textContent = error.summary ?? "";
    trace.textContent = error.trace ?? "";
  });
  stops.push(
    stopWaiting,
    watchKernel(model, el, (connected) => {
      live = connected;
      root.classList.toggle("pw-dead", !live);
      if (!live) stopWaiting();
      show(model.get("_view"));
    }),
  );
  const stop = () => stops.forEach((each) => each());
  const elements = { root, column, stage, picture, controls, status };
  return { ...elements, show, follow, send, sends, stops, stop };
}
