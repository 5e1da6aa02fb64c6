// What the sweeps ask of a page, as `sweep.idle()`, `sweep.clipped()` and `sweep.words()`.
() => {
  const LEAST_GAP = 4;
  const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
  const ownFetch = fetch;
  let pending = 0;

  window.fetch = (...request) => {
    pending++;
    const asked = ownFetch(...request);
    const done = () => pending--;
    asked.then((response) => response.clone().text()).then(done, done);
    return asked;
  };

  async function idle() {
    const isWaiting = () => pending || document.querySelector(".stale, .absent, .lesson[inert]");
    for (let calm = 0; calm < 2; calm = isWaiting() && !isRefused() ? 0 : calm + 1) await pause();
  }

  function isRefused() {
    return !pending && document.querySelector("[aria-invalid=true]");
  }

  /** Each word on the page, outside the panes that are meant to scroll. */
  function* placedWords() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const [node, parent] = [walker.currentNode, walker.currentNode.parentElement];
      if (!parent.checkVisibility() || parent.closest(".scrolls, select, textarea, script")) continue;
      for (const { 0: text, index } of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + text.length);
        const rects = [...range.getClientRects()].filter(({ width }) => width > 0);
        if (rects.length) yield { text, parent, rects, block: blockOf(parent) };
      }
    }
  }

  function blockOf(node) {
    return getComputedStyle(node).display === "inline" ? blockOf(node.parentElement) : node;
  }

  function isInside({ left, right }, holder) {
    const frame = holder.getBoundingClientRect();
    return left >= frame.left - 1 && right <= frame.right + 1;
  }

  function areRunTogether(one, two) {
    const [a, b] = [one.rects[0], two.rects[0]];
    const isLevel = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
    return one.block !== two.block && isLevel && Math.max(a.left, b.left) - Math.min(a.right, b.right) < LEAST_GAP;
  }

  /** A menu is as wide as its longest entry, unless something narrows it. */
  function isNarrowed(menu) {
    const free = menu.cloneNode(true);
    Object.assign(free.style, { position: "fixed", width: "auto" });
    menu.after(free);
    const { offsetWidth } = free;
    free.remove();
    return menu.offsetWidth < offsetWidth - 1;
  }

  function clipped() {
    const words = [...placedWords()];
    const name = (node) => node.ariaLabel ?? node.textContent;
    const holders = (node) => ["button", ".land, .boat", "td, th", ".card", "html"].map((each) => node.closest(each));
    const spills = (rect, node) => holders(node).some((holder) => holder && !isInside(rect, holder));
    const controls = all("button, select, input, textarea, a");
    const pairs = words.flatMap((one, at) =>
      words
        .slice(at + 1)
        .filter((two) => areRunTogether(one, two))
        .map((two) => [one, two]),
    );
    return [
      ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
      ...words.filter(({ rects }) => rects.length > 1).map(({ text }) => `broken: ${text}`),
      ...words.filter(({ rects, parent }) => spills(rects[0], parent)).map(({ text }) => `spills: ${text}`),
      ...pairs.map(([one, two]) => `run together: ${one.text} ${two.text}`),
      ...controls.filter((node) => spills(node.getBoundingClientRect(), node)).map((node) => `spills: ${name(node)}`),
      ...all("select")
        .filter(isNarrowed)
        .map((node) => `narrow: ${name(node)}`),
      ...all("input, textarea")
        .filter((node) => node.scrollWidth > node.clientWidth + 1)
        .map((node) => `cut: ${name(node)}`),
    ];
  }

  /** All that can be read or heard. */
  function words() {
    const attributes = (node) => ["aria-label", "title", "placeholder"].map((name) => node.getAttribute(name));
    const texts = [
      document.title,
      document.body.innerText,
      ...all("*").flatMap(attributes),
      ...all("textarea, input:not([type])").map((node) => node.value),
    ];
    return texts.filter(Boolean).join("\n");
  }

  window.sweep = { idle, clipped, words };
};
