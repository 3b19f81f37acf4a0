// Keeps what the user entered from being lost in the browser. browser.py loads it, and writes #lp-page in each run.
// It relies on the names in Streamlit's page, which the browser tests check. It must hold no less-than sign,
// because Streamlit drops a script that looks like markup.
window.lazypathPage ??= (() => {
  const page = () => document.getElementById("lp-page")?.dataset ?? {};
  const atRest = () => document.querySelector("[data-test-script-state=notRunning]");
  const listen = (kind, handle) => addEventListener(kind, handle, true);
  const press = (field, key) => {
    for (const kind of ["keydown", "keyup"]) field.dispatchEvent(new KeyboardEvent(kind, { key, bubbles: true }));
  };

  // A reload starts a new session, without the visitor's files.
  listen("beforeunload", (event) => page().unsaved === "1" && event.preventDefault());

  // The server closes the connection on a message that is too large.
  listen("paste", (event) => {
    const field = event.target;
    if (!field.matches?.(".st-key-pasted textarea")) return;
    const tooLarge = new Blob([field.value, event.clipboardData.getData("text")]).size > page().megabytes * 0.95e6;
    if (!tooLarge) return;
    event.preventDefault();
    field.setCustomValidity(`A paste can hold up to ${page().megabytes} MB. Save these cells as a file, and upload it.`);
    field.reportValidity();
    field.addEventListener("input", () => field.setCustomValidity(""), { once: true });
  });

  // One click or key makes one entry in the history at most, although the server may answer it with several
  // addresses. Going back and editing the table's cells make none.
  const push = history.pushState.bind(history);
  let mayPush = false;
  let bare = false; // The menu has made an entry, which still waits for its parameters.
  for (const kind of ["pointerdown", "click", "keydown", "change", "drop"])
    listen(kind, ({ target }) => {
      const inGrid = target.closest?.("[data-testid=stDataFrame], .gdg-clip-region");
      mayPush = !(inGrid && document.querySelector("[class*=st-key-cells]"));
    });
  listen("popstate", () => (mayPush = bare = false));
  history.pushState = (data, title, url) => {
    const to = new URL(url, location);
    const same = to.pathname === location.pathname && (bare || to.search === location.search);
    bare = !to.search;
    if (same || !mayPush) return history.replaceState(data, title, url);
    mayPush = false;
    push(data, title, url);
  };

  // Streamlit hands a widget's label to screen readers as Markdown, with the escapes of the user's names in it.
  const MARKDOWN = /\\(.)|\*\*|:violet\[|\]|\u2060/g;
  const MARKED_UP = ':is([aria-label*="\\\\"], [aria-label*="**"], [aria-label*=":violet["])';
  const PLAIN_ALREADY = "[data-testid=stHtml], [data-testid=stDataFrame], [data-tag], [role=listbox]";
  const spoken = new WeakMap();
  new MutationObserver(() => {
    for (const element of document.querySelectorAll(MARKED_UP)) {
      if (spoken.get(element) === element.ariaLabel || element.closest(PLAIN_ALREADY)) continue;
      element.ariaLabel = element.ariaLabel.replace(MARKDOWN, "$1");
      spoken.set(element, element.ariaLabel);
    }
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-label"] });

  // A select box that takes new values drops what was typed when it is left. Enter keeps it.
  let typing = null;
  const keepTyped = () => {
    const field = typing;
    typing = null;
    if (field?.isConnected && field.value && field.ariaExpanded === "true") press(field, "Enter");
  };
  listen("input", ({ target }) => {
    if (target.matches?.("[class*=st-key-typed-] [role=combobox]")) typing = target;
  });
  listen("keydown", ({ key }) => {
    if (key === "Tab") keepTyped();
    else if (key === "Enter" || key === "Escape") typing = null;
  });
  listen("pointerdown", ({ target }) => {
    if (target.closest("[role=listbox]")) typing = null;
    else if (target !== typing) keepTyped();
  });

  // A grid sends an edit a moment after the cell is left, and a download holds what the last run saw. So a click
  // that follows an entry waits until the server has answered that entry.
  const CONTROL = "button, a, label, [role=tab], [role=radio]";
  const PATIENCE = 5000; // An entry that changes nothing gets no answer.
  let entry = null;
  let held = null;
  const waiting = () => {
    const answered = entry && (entry.run !== page().run || (entry.left && Date.now() - entry.left > PATIENCE));
    if (answered && atRest() && document.activeElement !== entry.field) entry = null;
    return entry;
  };
  listen("input", ({ target }) => {
    const cell = target.closest?.(".gdg-input");
    if (cell || target.matches?.("[data-testid=stMain] [data-testid=stTextInput] input:not([data-testid=stForm] *)"))
      entry = { field: target, cell: Boolean(cell) };
  });
  const leave = () => {
    if (entry && !entry.left) Object.assign(entry, { run: page().run, left: Date.now() });
  };
  listen("focusout", ({ target }) => target === entry?.field && leave());
  listen("keydown", ({ key, target }) => {
    if (target === entry?.field && key === "Escape") entry = null;
    else if (target === entry?.field && (key === "Enter" || key === "Tab")) leave();
  });
  listen("pointerdown", (event) => {
    const control = event.target.closest(CONTROL);
    held = null;
    if (entry && event.target !== entry.field) leave();
    if (!control || !waiting() || !(entry.cell || control.closest("[data-testid=stDownloadButton]"))) return;
    if (control.closest("[data-testid=stDataFrame]")) return;
    if (entry.field.isConnected) entry.cell ? press(entry.field, "Enter") : entry.field.blur();
    const click = (held = { control, text: control.textContent });
    const timer = setInterval(() => {
      if (held === click && waiting()) return;
      clearInterval(timer);
      if (held !== click) return;
      held = null;
      const same = [...document.querySelectorAll(control.tagName)].find((each) => each.textContent === click.text);
      (control.isConnected ? control : same)?.click();
    }, 50);
  });
  for (const kind of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    listen(kind, (event) => {
      if (!held?.control.contains(event.target)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    });
  return true;
})();
