// The viewer's list of passes, its search and its keys. The address holds what is shown.
(() => {
  "use strict";
  const { element, button, say, changes } = passflow;
  const { passes, ...run } = passflowRun;
  const MOST_UNPACKED = 8;
  const main = document.querySelector("main");
  const unpacked = new Map();
  let found = null; // during a search: for each pass that has any, the numbers of its matching hunks
  let showsRepeats = false;
  let steps = []; // the hunks of the shown pass that the arrows go through
  let [searches, shows] = [0, 0]; // a later request overtakes an earlier one

  async function unpack(pass) {
    const bytes = Uint8Array.from(atob(pass.packed), (each) => each.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  }

  function body(pass) {
    if (!unpacked.has(pass)) unpacked.set(pass, unpack(pass));
    if (unpacked.size > MOST_UNPACKED) unpacked.delete(unpacked.keys().next().value);
    return unpacked.get(pass);
  }

  // The failure; else the first change to the function that has most of them.
  function opening() {
    const sizes = new Map();
    for (const pass of passes) sizes.set(pass.function, (sizes.get(pass.function) ?? 0) + pass.hunks);
    const [[largest] = []] = [...sizes].sort((a, b) => b[1] - a[1]);
    const failed = passes.findIndex((pass) => pass.status === "failed");
    return failed >= 0 ? failed : Math.max(0, passes.findIndex((p) => p.function === largest && p.hunks));
  }

  function shown() {
    const [at, hunk] = location.hash.slice(1).split(".").map((part) => parseInt(part));
    return passes[at] ? { at, hunk } : { at: opening() };
  }

  const go = (at, hunk) => location.replace(`#${at}${hunk === undefined ? "" : `.${hunk}`}`);

  const longest = passes.reduce((most, pass) => Math.max(most, pass.microseconds), 1);
  const links = passes.map((pass, at) => {
    const { created, deleted, converted = 0, changed = 0 } = pass.counts;
    const signs = { created, deleted, changed: converted + changed, moved: pass.reordered };
    const marks = Object.entries(signs).filter(([, n]) => n);
    const tally = marks.map(([kind, n]) =>
      element("span", { className: kind, title: say(kind) }, say(`sign_${kind}`, { n })),
    );
    const word = ["failed", "skipped", "unfinished", "unreadable"].includes(pass.status) ? say(pass.status) : "";
    const link = element(
      "a",
      { href: `#${at}`, className: pass.status },
      element("span", { className: "index" }, String(pass.index).padStart(2, "0")),
      element("span", { className: "name" }, pass.name),
      element("span", { className: "time" }, changes.time(pass.microseconds)),
      element("span", { className: "tally" }, word, ...tally),
    );
    link.style.setProperty("--share", `${(100 * pass.microseconds) / longest}%`);
    return link;
  });
  const groups = [];
  passes.forEach((pass, at) => {
    const title = pass.function || say("log");
    if (pass.opens) groups.push(element("details", {}, element("summary", { title }, title)));
    groups.at(-1).append(links[at]);
  });
  const list = element("nav", { ariaLabel: say("passes") }, ...groups);
  const box = element("input", { type: "search", placeholder: say("search"), ariaLabel: say("search") });
  const outcome = element("p", { className: "facts outcome", role: "status" });
  const notes = run.notes.map((note) => element("li", {}, note));
  document.querySelector("aside").append(
    element("h1", {}, say("title")),
    element("p", { className: "facts" }, `${run.summary} ${run.tree}`),
    notes.length
      ? element("details", {}, element("summary", {}, say("notes", { n: notes.length })), element("ul", {}, ...notes))
      : "",
    box,
    outcome,
    list,
    element("p", { className: "facts keys" }, say("keys")),
  );

  function stepper(hunks, hunk) {
    const at = steps.indexOf(hunk);
    const byKind = !found && !showsRepeats;
    const arrow = (text, title, by) =>
      Object.assign(button(text, say(title), () => stepHunk(by)), { disabled: steps[at + by] === undefined });
    const onchange = ({ target }) => {
      showsRepeats = target.checked;
      show();
    };
    const repeats = element("input", { type: "checkbox", checked: showsRepeats, onchange });
    const alike = byKind && hunks[hunk].alike > 1 ? say("alike", { n: hunks[hunk].alike }) : "";
    return element(
      "div",
      { className: "stepper" },
      arrow("←", "previous", -1),
      arrow("→", "next", 1),
      element("b", {}, say(found ? "nth_match" : byKind ? "nth_kind" : "nth", { at: at + 1, n: steps.length })),
      alike,
      !found && hunks.some((each) => !each.alike) ? element("label", {}, repeats, say("repeats")) : "",
    );
  }

  async function show() {
    const turn = ++shows;
    const { at, hunk: asked } = shown();
    const pass = passes[at];
    // A failure that no pass of the list owns stands above every pass.
    const failures = pass?.failure ? [pass.failure] : passes.some((p) => p.failure) ? [] : run.failures;
    if (!pass) return main.replaceChildren(element("p", {}, run.summary), ...failures.map(changes.failure));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    links[at].ariaCurrent = "true";
    links[at].parentElement.open = true;
    const [line, frame] = [links[at], list].map((each) => each.getBoundingClientRect());
    const top = frame.top + links[at].parentElement.firstChild.offsetHeight; // below the sticky title
    list.scrollTop += Math.min(0, line.top - top) || Math.max(0, line.bottom - frame.bottom);

    const { hunks, causes } = await body(pass);
    if (turn !== shows) return;
    const wanted = (n) => showsRepeats || hunks[n].alike || n === asked;
    steps = found?.get(pass) ?? [...hunks.keys()].filter(wanted);
    const hunk = steps.includes(asked) ? asked : steps[0];
    main.replaceChildren(...changes.head(pass), ...failures.map(changes.failure), ...changes.counts(pass));
    if (hunk !== undefined) {
      main.append(stepper(hunks, hunk), ...changes.hunk(hunks[hunk], causes, pass));
      await passflow.drawDiagrams(main);
      layOut();
    }
    if (turn === shows) main.dataset.shown = `${at}.${hunk ?? ""}`;
  }

  // The two sides stand beside each other if both then stay legible. What was searched for stands out.
  function layOut() {
    for (const svg of main.querySelectorAll("figure .picture-view > svg")) {
      svg.closest("figure").style.flexBasis = `calc(${svg.style.minWidth} + 30px)`;
    }
    const query = found && parsed();
    for (const node of query ? main.querySelectorAll("g.node:not(.same)") : []) {
      const [title] = node.querySelector(".nodeLabel").innerText.split("\n");
      const isMatch = query.id === undefined ? title.includes(query.opcode) : title.split(" ").includes(`#${query.id}`);
      node.classList.toggle("match", isMatch);
    }
    for (const view of main.querySelectorAll(".picture-view")) {
      const box = view.querySelector(".match")?.getBoundingClientRect();
      if (box) view.scrollLeft += box.left - view.getBoundingClientRect().left - (view.clientWidth - box.width) / 2;
    }
  }

  function parsed() {
    const text = box.value.normalize("NFKC").trim().toUpperCase();
    const [, word, id] = text.match(/^(?:(OP|OPERATION|TENSOR)\s*)?[#%[]?(-?\d+)\]?$/) ?? [];
    if (id === undefined) return { opcode: text.replace(/^(OPCODE::)?OP_/, "") };
    return { id: Number(id), kinds: word ? [word === "TENSOR" ? "tensor" : "op"] : ["op", "tensor"] };
  }

  async function search() {
    const turn = ++searches;
    const { id, kinds, opcode } = parsed();
    const matches = (hunk) =>
      id === undefined
        ? hunk.opcodes.some((each) => each.includes(opcode))
        : kinds.some((kind) => hunk.ids.includes(`${kind} ${id}`));
    const hits = opcode === "" ? null : new Map();
    for (const pass of hits ? passes.filter((each) => each.hunks) : []) {
      pass.keys ??= (await unpack(pass)).hunks.map(({ ids, opcodes }) => ({ ids, opcodes }));
      if (turn !== searches) return;
      const numbers = [...pass.keys.keys()].filter((n) => matches(pass.keys[n]));
      if (numbers.length) hits.set(pass, numbers);
    }
    found = hits;
    links.forEach((link, at) => (link.hidden = found !== null && !found.has(passes[at])));
    for (const group of groups) {
      group.hidden = !group.querySelector("a:not([hidden])");
      group.open ||= found !== null;
    }
    outcome.textContent = found ? say(found.size ? "found" : "not_found", { n: found.size }) : "";
    // What went wrong here was done before: go to the last pass that changed it, if there is one.
    const { at } = shown();
    const earlier = links.findLastIndex((link, n) => n <= at && !link.hidden && passes[n].function === passes[at].function);
    const best = earlier >= 0 ? earlier : links.findIndex((link) => !link.hidden);
    if (best >= 0 && best !== at) go(best);
    else show();
  }

  function stepPass(by, wanted = () => true) {
    for (let at = shown().at + by; passes[at]; at += by) {
      if (!links[at].hidden && wanted(passes[at])) return go(at);
    }
  }

  function stepHunk(by) {
    const { at, hunk } = shown();
    const next = steps[Math.max(0, steps.indexOf(hunk)) + by];
    if (next !== undefined) go(at, next);
  }

  const acts = (pass) => !["idle", "skipped"].includes(pass.status);
  const KEYS = {
    ArrowDown: () => stepPass(1),
    ArrowUp: () => stepPass(-1),
    j: () => stepPass(1, acts),
    k: () => stepPass(-1, acts),
    ArrowRight: () => stepHunk(1),
    ArrowLeft: () => stepHunk(-1),
    "/": () => box.select(),
  };
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (target === box && key === "Enter") box.blur();
    const isOurs = target === box ? ["ArrowDown", "ArrowUp"].includes(key) : key in KEYS;
    if (isOurs && !document.querySelector("dialog")) {
      event.preventDefault();
      KEYS[key]();
    }
  });
  box.oninput = search;
  passflow.search = (query) => {
    box.value = query;
    search();
  };
  addEventListener("hashchange", show);
  show();
})();
