// Helps to read a page, of the site or on its own: on a screen, on a phone and on paper.
(() => {
  "use strict";
  const { element, say } = passflow;
  const PAPER_WIDTH = 660; // CSS pixels between the margins of A4
  const LONG_NAME = /[!-~]{28}/;
  const JOINT = /(?<=::|[/,=]|\w\(|[a-z]\.(?=[a-z_]{5})|\w:(?=\d))(?=\S)/;
  const CHINESE = /\p{sc=Han}(.*[\p{sc=Han}。；！？）])?/su;
  const content = document.querySelector("article.md-content__inner, main:not(.md-main)");

  function textsIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    return texts;
  }

  // The end of a list within a sentence.
  for (const rest of content.querySelectorAll("span.rest")) {
    const onclick = () => {
      rest.classList.remove("folded");
      more.remove();
    };
    const label = say("more", { n: rest.dataset.n });
    const more = element("button", { type: "button", className: "more", onclick }, label);
    rest.classList.add("folded");
    rest.before(more);
  }

  // Much of a tree's prose exists only in Chinese.
  if (!document.documentElement.lang.startsWith("zh")) {
    for (const text of textsIn(content)) {
      const found = text.data.match(CHINESE);
      if (!found || text.parentElement.closest("pre, code, h1")) continue;
      const chinese = text.splitText(found.index);
      chinese.splitText(found[0].length);
      const span = element("span", { lang: "zh" });
      chinese.replaceWith(span);
      span.append(chinese);
      const block = span.closest("p, li, td, th, summary, h2, h3");
      // A quotation in the Markdown may say so itself.
      if (block && !block.textContent.includes(say("chinese"))) {
        let start = span;
        while (start.parentElement !== block) start = start.parentElement;
        // A quotation may start with a Latin word: the label stands before all of its text.
        if (start === span && span.previousSibling?.data) {
          const opening = span.previousSibling.data.search(/[^:;(“"]*$/);
          start = span.previousSibling.splitText(opening);
        }
        start.before(element("span", { className: "language" }, say("chinese")));
      }
    }
  }

  // A long name may break where its parts meet, so that it need not break inside one.
  for (const text of textsIn(content)) {
    if (!LONG_NAME.test(text.data) || text.parentElement.closest("pre")) continue;
    const parts = text.data.split(JOINT);
    if (parts.length > 1) text.replaceWith(...parts.flatMap((part) => [element("wbr"), part]).slice(1));
  }

  // What is wider than the page scrolls, and says so.
  const hints = new WeakMap();
  const widths = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      const scroller = target.closest(".scroller");
      if (scroller) hints.get(scroller).hidden = scroller.scrollWidth <= scroller.clientWidth + 1;
    }
  });
  passflow.hintAtScrolling = (scroller) => {
    if (!hints.has(scroller)) {
      hints.set(scroller, element("div", { className: "scroll-hint", hidden: true }, say("scroll")));
      scroller.classList.add("scroller");
      scroller.before(hints.get(scroller));
    }
    for (const each of [scroller, scroller.firstElementChild]) widths.observe(each);
  };
  const tables = [...content.querySelectorAll("table")];
  for (const table of tables) {
    const scroller = element("div");
    table.replaceWith(scroller);
    scroller.append(table);
    passflow.hintAtScrolling(scroller);
  }

  // Paper neither unfolds nor scrolls.
  const opened = [];
  addEventListener("beforeprint", () => {
    opened.push(...content.querySelectorAll("details:not([open])"));
    for (const details of opened) details.open = true;
    for (const table of tables) {
      table.toggleAttribute("data-measured", true);
      table.style.setProperty("--to-paper", Math.min(1, PAPER_WIDTH / table.offsetWidth));
      table.toggleAttribute("data-measured", false);
    }
  });
  addEventListener("afterprint", () => {
    for (const details of opened.splice(0)) details.open = false;
  });
})();
