// Draws the page's mermaid blocks with the local mermaid, and lets every picture be enlarged.
(() => {
  "use strict";
  const { element, button, say } = passflow;
  const SMALLEST_SCALE = 0.75; // below this, text is not legible: the picture scrolls instead
  const ZOOM_STEP = 1.25;
  const ownAddress = document.currentScript.src;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  let diagrams = [];
  let drawn = 0;
  let drawing = Promise.resolve();

  function fit(view) {
    const svg = view.querySelector("svg");
    const { width } = svg.viewBox.baseVal;
    svg.removeAttribute("height");
    svg.style.cssText = `width:100%;max-width:${width}px;min-width:${width * SMALLEST_SCALE}px`;
    passflow.hintAtScrolling(view);
  }

  function enlarge(view) {
    const svg = view.querySelector("svg");
    const { width, height } = svg.viewBox.baseVal;
    let scale = Math.min(2, Math.max(1, Math.min(innerWidth / width, innerHeight / height) * 0.9));
    const zoom = (factor) => {
      scale = Math.min(6, Math.max(0.2, scale * factor));
      svg.style.cssText = `width:${width * scale}px;max-width:none`;
    };
    const dialog = element("dialog", { className: "picture-dialog" });
    const tools = element(
      "div",
      { className: "picture-tools" },
      button("−", say("smaller"), () => zoom(1 / ZOOM_STEP)),
      button("+", say("larger"), () => zoom(ZOOM_STEP)),
      button("✕", say("close"), () => dialog.close()),
    );
    view.style.minHeight = `${view.offsetHeight}px`; // the page behind must not jump
    dialog.append(tools, element("div", { className: "picture-view" }, svg));
    // It fills the screen like a page, so Back must close it and not leave the page behind it.
    const close = () => dialog.close();
    history.pushState({ enlarged: true }, "");
    addEventListener("popstate", close);
    dialog.onclose = () => {
      removeEventListener("popstate", close);
      if (history.state?.enlarged) history.back();
      view.style.minHeight = "";
      view.replaceChildren(svg);
      fit(view);
      dialog.remove();
    };
    document.body.append(dialog);
    zoom(1);
    dialog.showModal();
  }

  function frame(block) {
    const view = element("div", { className: "picture-view" });
    const open = button("⤢", say("enlarge"), () => view.querySelector("svg") && enlarge(view));
    const tools = element("div", { className: "picture-tools" }, open);
    block.replaceWith(element("div", { className: "picture" }, tools, view));
    view.append(block);
    return view;
  }

  // Mermaid keeps room for each arrow's label, but then moves the label to the arrow's middle.
  function separateLabels(view) {
    for (const layer of view.querySelectorAll("g.edgeLabels")) {
      const labels = [...layer.querySelectorAll(":scope > [transform]")].map((group) => {
        const { e: x, f: y } = group.transform.baseVal[0].matrix;
        const { width, height } = group.querySelector("foreignObject") ?? {};
        return { group, x, y, width: width?.baseVal.value ?? 0, height: height?.baseVal.value ?? 0 };
      });
      labels.sort((a, b) => a.y - b.y);
      labels.forEach((label, at) => {
        for (const above of labels.slice(0, at)) {
          if (above.width && 2 * Math.abs(above.x - label.x) < above.width + label.width) {
            label.y = Math.max(label.y, above.y + (above.height + label.height) / 2);
          }
        }
        label.group.setAttribute("transform", `translate(${label.x}, ${label.y})`);
      });
    }
  }

  function isDark() {
    const scheme = document.body.dataset.mdColorScheme;
    return scheme ? scheme === "slate" : prefersDark.matches;
  }

  // It is large, so only a page with a diagram loads it.
  function loadMermaid() {
    if (window.mermaid) return Promise.resolve();
    return new Promise((onload, onerror) => {
      const src = new URL("mermaid.js", ownAddress);
      document.head.append(element("script", { src, onload, onerror }));
    });
  }

  async function drawAll() {
    await loadMermaid();
    const dark = isDark();
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      theme: "base",
      darkMode: dark,
      fontFamily: getComputedStyle(document.body).fontFamily,
      flowchart: { nodeSpacing: 22, rankSpacing: 30, padding: 9, wrappingWidth: 320 },
      themeVariables: {
        darkMode: dark,
        fontSize: "14px",
        background: dark ? "#1e2129" : "#ffffff",
        primaryColor: dark ? "#2f3650" : "#eef0fb",
        primaryBorderColor: dark ? "#7f8cd6" : "#7986cb",
        primaryTextColor: dark ? "#e4e6ee" : "#1c1f2a",
        lineColor: dark ? "#a3a9bd" : "#5c6275",
        clusterBkg: dark ? "#262a34" : "#f7f8fa",
        clusterBorder: dark ? "#454b5c" : "#d5d8e0",
        titleColor: dark ? "#e4e6ee" : "#1c1f2a",
        edgeLabelBackground: dark ? "#1e2129" : "#ffffff",
      },
    });
    for (const diagram of diagrams.filter((each) => each.dark !== dark)) {
      if (!diagram.view.isConnected) continue; // the viewer has moved on
      diagram.dark = dark;
      try {
        diagram.view.innerHTML = (await mermaid.render(`diagram-${drawn++}`, diagram.text)).svg;
        separateLabels(diagram.view);
        fit(diagram.view);
        // MkDocs turns links to Markdown pages into links to HTML, but not those in a diagram.
        for (const link of diagram.view.querySelectorAll("a")) {
          link.setAttribute("href", link.href.baseVal.replace(/\.md$/, ".html"));
        }
      } catch (error) {
        console.error(error); // its source stays on the page
      }
    }
  }

  function draw() {
    if (diagrams.length) drawing = drawing.then(drawAll).catch(console.error);
    return drawing;
  }

  passflow.drawDiagrams = (root) => {
    diagrams = diagrams.filter((each) => each.view.isConnected);
    for (const code of root.querySelectorAll("pre.diagram > code, pre > code.language-mermaid")) {
      diagrams.push({ text: code.textContent, view: frame(code.parentElement) });
    }
    return draw();
  };
  passflow.drawDiagrams(document);
  prefersDark.addEventListener("change", draw);
  new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
})();
