// The player. Python has written every piece of HTML (report/player); this only chooses which are shown.

const PACE = 3200; // milliseconds for a step, under Play
const SCORED = ["scores", "working"];

class Player {
  /**
   * `element` is the .lp-player, and `pieces` maps a name to its HTML. The `host` may have:
   * `moved(place)`, called after every change, and `asked(action, place)`, for the buttons that need the app.
   */
  constructor(element, pieces, place = {}, host = {}) {
    Object.assign(this, { element, pieces, host, staged: null, timer: null });
    this.place = { path: 0, step: 0, tab: "scores", hellinger: false, item: 0, guessing: false, ...place };
    this.guesses = new Map(); // a revealed step -> how the guess did
    element.classList.add("lp-live");
    element.onclick = (event) => this.clicked(event.target);
    element.onchange = ({ target }) => this.act(target.dataset.choose, target.value);
    this.show(true);
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  all(selector) {
    return [...this.element.querySelectorAll(selector)];
  }

  clicked(target) {
    const button = target.closest("[data-do]");
    const node = target.closest("[data-node]");
    if (button && button.ariaDisabled !== "true") this.act(button.dataset.do, button.dataset.to);
    else if (node) this.act("step", node.dataset.node);
  }

  /** Call this with the key presses that are meant for the player. */
  pressed(event) {
    const [target] = event.composedPath();
    const action = { ArrowLeft: "back", ArrowRight: "next", p: "play", P: "play" }[event.key];
    const taken = "input, select, textarea, canvas, [contenteditable], [role=slider], [role=tab], [role=radio], .lp-scroll";
    if (!action || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || target.closest?.(taken)) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.find(`[data-do=${action}]`).ariaDisabled !== "true") this.act(action);
  }

  act(action, to) {
    const { step, hellinger, guessing } = this.place;
    const playing = this.timer !== null;
    this.pause();
    const changes = {
      back: { step: step - 1, item: 0 },
      next: { step: step + 1, item: 0 },
      step: { step: Number(to), item: 0 },
      path: { path: Number(to), step: 0, item: 0 },
      tab: { tab: to, item: 0 },
      item: { item: Number(to), tab: this.tab },
      working: { tab: "working", item: Number(to) },
      hellinger: { hellinger: !hellinger },
      guessing: { guessing: !guessing, step: 0, item: 0 },
    }[action];
    if (action === "guessing" || action === "path") this.forget();
    if (changes) this.go(changes);
    else if (action === "pick") this.pick(Number(to));
    else if (action === "reveal") this.reveal();
    else if (action === "play" && !playing) this.play(step === this.last ? 0 : step + 1);
    if (["guessing", "present", "ignore"].includes(action)) this.host.asked?.(action, this.place);
  }

  /** Hide again all that was revealed or read out. */
  forget() {
    this.guesses.clear();
    this.find(".lp-spoken").textContent = "";
  }

  go(changes) {
    const before = this.place;
    this.place = { ...before, ...changes };
    this.show(this.place.step > before.step || this.place.path !== before.path);
    this.host.moved?.(this.place);
    if (this.place.step !== before.step) this.speak();
  }

  play(step) {
    this.element.classList.add("lp-playing");
    this.go({ step, item: 0 });
    if (step >= this.last) this.pause();
    else this.timer = setTimeout(() => this.element.isConnected && this.play(step + 1), PACE);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.element.classList.remove("lp-playing");
  }

  /** Draw `place`. A piece that has not come yet is left out, and this is called again when it has. */
  show(moving = false) {
    const place = this.place;
    const paths = this.find("[data-choose=path]");
    if (paths && place.guessing) place.path ||= 1; // the vote is the answer
    if (paths) this.showPaths(paths);
    this.find(".lp-stage").hidden = !(place.path in this.pieces);
    if (!(place.path in this.pieces)) return;
    if (this.staged !== place.path) this.stage();
    const stories = this.all(".lp-story");
    this.last = stories.length - 1;
    place.step = Math.min(Math.max(place.step, 0), this.last);
    const story = stories[place.step];
    // The steps before the one that the player opened on count as revealed.
    for (let step = 0; step < place.step; step++) if (!this.guesses.has(step)) this.guesses.set(step, null);
    const asking = place.guessing && "asks" in story.dataset && !this.guesses.has(place.step);
    const secret = place.guessing && (asking || place.step < this.last);
    stories.forEach((each) => (each.hidden = asking || each !== story));
    this.element.dataset.step = place.step;
    this.element.classList.toggle("lp-secret", secret);
    this.showControls(asking, secret);
    this.showDetail(story, asking, secret);
    const level = { step: place.step, reached: place.step - asking, secret };
    const shown = JSON.stringify([place.path, level]);
    if (shown !== this.level) showLevel(this.find(".lp-drawing"), { ...level, moving: moving && !asking });
    this.level = shown;
  }

  stage() {
    this.staged = this.place.path;
    this.filled = new Map();
    this.find(".lp-stage").innerHTML = this.pieces[this.staged];
    this.find(".lp-position").replaceChildren(this.find(".lp-stage .lp-pips"));
  }

  showPaths(select) {
    for (const option of select.options) {
      option.full ??= option.text;
      option.text = this.place.guessing ? option.dataset.short : option.full;
    }
    select.options[0].disabled = this.place.guessing;
    select.value = this.place.path;
  }

  showControls(asking, secret) {
    const { step, guessing } = this.place;
    const off = { back: step === 0, next: asking || step === this.last, play: guessing || this.last === 0 };
    for (const [action, disabled] of Object.entries(off)) this.find(`[data-do=${action}]`).ariaDisabled = disabled;
    this.find("[data-do=guessing]").ariaChecked = guessing;
    const middle = Math.min(Math.max(step, 2), this.last - 2); // a long path shows its ends and three steps between
    this.all(".lp-pips button").forEach((pip, i) => {
      pip.hidden = secret && i > step; // their number would tell how long the path is
      pip.classList.toggle("lp-far", i > 0 && i < this.last && Math.abs(i - middle) > 1 && this.last > 5);
      pip.ariaCurrent = i === step ? "step" : null;
    });
  }

  showDetail(story, asking, secret) {
    const { path, step, hellinger, item, guessing } = this.place;
    const tabs = story.dataset.tabs.split(" ");
    const tab = (this.tab = tabs.includes(this.place.tab) ? this.place.tab : tabs[0]);
    for (const button of this.all("[data-do=tab]")) {
      button.hidden = !tabs.includes(button.dataset.to);
      button.ariaPressed = button.dataset.to === tab;
    }
    for (const toggle of this.all("[data-do=hellinger]")) {
      toggle.hidden = !SCORED.includes(tab);
      toggle.ariaChecked = hellinger;
    }
    this.all(".lp-tabs, .lp-panel, .lp-after").forEach((each) => (each.hidden = asking));
    this.find(".lp-question").hidden = !asking;
    const effect = story.querySelector(".lp-effect");
    effect.hidden = secret; // it names the final label
    this.find(".lp-after").textContent = tab === "scores" && !secret ? effect.textContent : "";
    this.all(".lp-story .lp-outcome").forEach((each) => each.remove());
    if (guessing && this.guesses.get(step)) story.querySelector("h3").after(this.guesses.get(step));
    const aside = Number(hellinger && SCORED.includes(tab) && this.find("[data-do=hellinger]") !== null);
    if (asking) this.fill(".lp-question", `${path}/${step}/guess/0/0`);
    else this.filled.delete(".lp-question");
    if (!asking) this.fill(".lp-panel", `${path}/${step}/${tab}/${aside}/${tab === this.place.tab ? item : 0}`);
  }

  fill(selector, name) {
    const element = this.find(selector);
    const ready = name in this.pieces;
    element.ariaBusy = !ready;
    if (!ready && selector === ".lp-question") element.replaceChildren();
    if (!ready || this.filled.get(selector) === name) return;
    const focused = element.getRootNode().activeElement;
    const kept = element.contains(focused) && (focused.matches("select") ? "select" : ".lp-pager button:last-of-type");
    element.innerHTML = this.pieces[name];
    this.filled.set(selector, name);
    if (kept) (element.querySelector(kept) ?? element).focus({ preventScroll: true });
  }

  pick(option) {
    this.all(".lp-option").forEach((button, i) => (button.ariaPressed = i === option));
    const [branches] = this.all(".lp-question template")[option].content.children;
    this.find(".lp-picked").replaceChildren(branches.cloneNode(true));
  }

  reveal() {
    const picked = this.all(".lp-question template")[this.find(".lp-option[aria-pressed=true]")?.dataset.to];
    this.guesses.set(this.place.step, picked?.content.querySelector(".lp-outcome").cloneNode(true));
    this.show(true);
    this.find("[data-do=next]").focus({ preventScroll: true });
    this.speak();
  }

  /** Tell a screen reader what is now shown. */
  speak() {
    const parts = this.all(":is(.lp-story, .lp-question):not([hidden]) > :is(h3, p):not([hidden])");
    this.find(".lp-spoken").textContent = parts.map((each) => each.textContent).join(" ");
  }

  resized() {
    const pane = this.find(".lp-drawing");
    if (pane) fit(pane);
  }
}
