// Runs in every frame before the page's own scripts: watches the page, copies it, scrolls and presses.
(() => {
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const UNSEEN = /^(style|noscript|template)$/;
  const SPINNER = '[aria-busy=true], [class*=spinner i], [class*=loading i], [id*=loading i], [class*=skeleton i]';
  const LONGEST_TIMER = 8000;
  const LONGEST_CHAIN = 3; // timers that keep setting timers are clocks and carousels
  const later = window.setTimeout.bind(window);
  const cancel = window.clearTimeout.bind(window);
  const pause = (ms) => new Promise((done) => later(done, ms));

  let changes = Math.floor(Math.random() * 1e9); // so that a new document differs from the last
  const observer = new MutationObserver(() => changes++);
  const WATCHED = { childList: true, characterData: true, subtree: true, attributeFilter: ["hidden", "disabled"] };
  observer.observe(document, WATCHED);

  const timers = new Set();
  let chain = 0;
  window.setTimeout = function (action, delay, ...rest) {
    if (typeof action !== "function") return later(action, delay, ...rest);
    const depth = chain + 1;
    const timer = later(() => {
      timers.delete(timer);
      chain = depth;
      try {
        action.apply(window, rest);
      } finally {
        chain = 0;
      }
    }, delay);
    if (delay <= LONGEST_TIMER && depth <= LONGEST_CHAIN) timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => {
    timers.delete(timer);
    cancel(timer);
  };

  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    element.getBoundingClientRect().height > 0;
  const spinners = () => [...document.querySelectorAll(SPINNER)].filter((e) => !e.querySelector("a, tr") && isShown(e));
  const escaped = (text) => text.replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`);
  const lookOf = (element, depth) => `${depth} ${element.localName} ${element.textContent}`;

  let elements = []; // of the last copy, by number
  let looks = [];
  let aside = []; // how the rows look that later copies leave out

  function childrenOf(element) {
    if (element.shadowRoot) observer.observe(element.shadowRoot, WATCHED);
    const assigned = element.localName === "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot || element).childNodes;
  }

  function attributesOf(element) {
    let written = "";
    for (const { name, value } of element.attributes) {
      if (name === "value" && element.type === "password") continue;
      // Only the browser knows in which encoding the page's queries are.
      const isEncoded = name === "href" && element.localName === "a" && /\?.*[^ -~]/.test(value);
      if (/^[^\s"'<>\/=]+$/.test(name)) written += ` ${name}="${escaped(isEncoded ? element.href : value)}"`;
    }
    return written;
  }

  function copy(forList) {
    const unmet = new Map();
    for (const look of aside) unmet.set(look, (unmet.get(look) || 0) + 1);
    const parts = [];
    let leftOut = 0;
    (elements = []), (looks = []);

    function write(element, depth, look, position, isInHidden) {
      const tag = element.localName;
      if (UNSEEN.test(tag) || (tag === "script" && (forList || !/json/.test(element.type)))) return;
      const isHidden = !isInHidden && tag !== "head" && getComputedStyle(element).display === "none";
      parts.push(`<${tag}${attributesOf(element)}`);
      if (isHidden && !element.hasAttribute("hidden")) parts.push(' hidden=""');
      if (forList) parts.push(` ochibo-n="${elements.length}"`);
      if (position) parts.push(` ochibo-position="${position}"`);
      parts.push(">");
      elements.push(element), looks.push(look);
      if (VOID.test(tag)) return;
      if (tag === "script") parts.push(element.textContent);
      else if (tag !== "iframe") writeChildren(element, depth + 1, isInHidden || isHidden || tag === "head");
      parts.push(`</${tag}>`);
    }

    function writeChildren(parent, depth, isInHidden) {
      const counts = new Map();
      let isShifted = false;
      for (const child of childrenOf(parent)) {
        if (child.nodeType === Node.TEXT_NODE) parts.push(escaped(child.data));
        if (child.nodeType !== Node.ELEMENT_NODE) continue;
        counts.set(child.localName, (counts.get(child.localName) || 0) + 1);
        const look = forList ? lookOf(child, depth) : "";
        if (unmet.get(look)) {
          unmet.set(look, unmet.get(look) - 1), leftOut++;
          isShifted = true;
        } else write(child, depth, look, isShifted ? counts.get(child.localName) : 0, isInHidden);
      }
    }

    if (document.documentElement) write(document.documentElement, 0, "", 0, false);
    if (leftOut === aside.length) return [parts.join(""), !leftOut];
    aside = [];
    return copy(forList);
  }

  function scrollersAround(element) {
    const found = [];
    for (let each = element; each; each = each.parentElement || each.getRootNode().host) {
      const overflows = each.scrollHeight > each.clientHeight + 4 && each !== document.scrollingElement;
      if (overflows && /auto|scroll|hidden/.test(getComputedStyle(each).overflowY)) found.push(each);
    }
    return [...found, document.scrollingElement].filter(Boolean);
  }

  const lowestFirst = (numbers) =>
    numbers
      .map((number) => elements[number])
      .filter((each) => each && each.isConnected && each.getClientRects().length)
      .sort((a, b) => b.getBoundingClientRect().top - a.getBoundingClientRect().top);

  function press(element) {
    const link = element.closest("a[target=_blank], form[target=_blank]");
    if (link) link.removeAttribute("target");
    if (element.localName === "option") {
      element.selected = true;
      return element.closest("select").dispatchEvent(new Event("change", { bubbles: true }));
    }
    // Events, since an overlay would catch a real pointer.
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      element.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, view: window }));
    }
  }

  const ochibo = {
    isShown,
    pressElement: press,
    beginStep: () => timers.clear(),
    state: () => [changes, document.readyState === "loading", timers.size, spinners().length],

    copy([forList, whole]) {
      if (whole) aside = [];
      return copy(forList);
    },

    setAside(numbers) {
      if (numbers.some((number) => !looks[number] || !elements[number].textContent.trim())) return false;
      for (const number of numbers) aside.push(looks[number]);
      return true;
    },

    press(number) {
      const element = elements[number];
      if (!element || !element.isConnected) return false;
      press(element);
      return true;
    },

    // A list that recycles its rows then still shows the last that were seen, so that none is skipped.
    scrollToLastRows(numbers) {
      const rows = lowestFirst(numbers);
      const row = rows[rows.length > 3 ? 1 : 0];
      if (!row) return false;
      const top = row.getBoundingClientRect().top;
      const offsets = () => scrollersAround(row).map((each) => each.scrollTop).join();
      const before = offsets();
      row.scrollIntoView({ block: "start", behavior: "instant" });
      return offsets() !== before || row.getBoundingClientRect().top !== top;
    },

    // A screen at a time, and from a little higher up, since loaders wait for something to come into view.
    async scrollToBottom(numbers) {
      const [row] = lowestFirst(numbers);
      const text = () => (row && row.isConnected ? row.textContent : "");
      const shown = text();
      for (const scroller of scrollersAround(row)) {
        const height = scroller.scrollHeight;
        const screen = Math.min(scroller.clientHeight, innerHeight);
        scroller.scrollBy({ top: -40, behavior: "instant" });
        for (let moves = 0, before = -1; moves < 60 && scroller.scrollTop !== before; moves++) {
          await pause(40);
          if (text() !== shown || scroller.scrollHeight > height + screen / 4) return true;
          before = scroller.scrollTop;
          scroller.scrollBy({ top: 0.8 * screen, behavior: "instant" });
        }
        scroller.dispatchEvent(new Event("scroll", { bubbles: true }));
      }
      if (row) row.dispatchEvent(new WheelEvent("wheel", { deltaY: 200, bubbles: true, cancelable: true }));
      return true;
    },
  };
  Object.defineProperty(window, "__ochibo", { value: ochibo });
})();
