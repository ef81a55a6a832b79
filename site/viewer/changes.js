// The viewer's main part: what one pass did. All text is set as text, never as markup.
(() => {
  "use strict";
  const { element, button, say } = passflow;
  const MOST_COUNTS = 6;
  const code = (text) => element("code", {}, text);
  const spaced = (items, gap = " ") => items.filter(Boolean).flatMap((each) => [gap, each]).slice(1);

  function place(source) {
    if (!source) return "";
    const label = code(`${source.file.split("/").at(-1)}:${source.line}`);
    const title = `${source.file}:${source.line}`;
    return source.address
      ? element("a", { href: source.address, title }, label)
      : element("span", { title }, label);
  }

  function likeliest(source, lines) {
    const others = lines > 1 ? element("small", {}, ` ${say("one_of", { n: lines })}`) : "";
    return element("span", {}, place(source), others);
  }

  function table(head, rows) {
    const row = (tag) => (cells) =>
      element("tr", {}, ...cells.map((cell) => element(tag, {}, ...[cell].flat())));
    const scroller = element("div", {}, element("table", {}, row("th")(head), ...rows.map(row("td"))));
    const frame = element("div", {}, scroller);
    passflow.hintAtScrolling(scroller);
    return frame;
  }

  function failure({ text, record, errors, source, ids, causes }) {
    const named = ({ kind, id, label }) =>
      button(`${say(kind)} #${id} ${label}`, say("follow"), () => passflow.search(`${kind} ${id}`));
    const cause = (each) =>
      element("li", {}, ...spaced([say("cause", { text: each.text }), ...each.places.map(place)]));
    return element(
      "section",
      { className: "failure" },
      element("p", {}, element("b", {}, text), " ", code(record)),
      errors.length ? element("pre", {}, errors.join("\n")) : "",
      source ? element("p", {}, say("raised"), " ", place(source)) : "",
      ids.length ? element("p", {}, ...spaced([say("named"), ...ids.map(named)])) : "",
      element("ul", {}, ...causes.map(cause)),
    );
  }

  function time(microseconds) {
    return microseconds === null ? "" : say("ms", { n: (microseconds / 1000).toFixed(1) });
  }

  function head(pass) {
    const [before, after] = pass.operations;
    const facts = [
      pass.function,
      ["changed", "idle"].includes(pass.status) && say("operations", { before, after }),
      pass.reordered && say("reordered", { n: pass.reordered }),
      time(pass.microseconds),
      place(pass.source),
    ];
    const said = pass.problem ?? (pass.status === "changed" || pass.failure ? "" : say(`is_${pass.status}`));
    return [
      element("h2", {}, `Pass_${String(pass.index).padStart(2, "0")}_`, element("wbr"), pass.name),
      element("p", { className: "facts" }, ...spaced(facts, " · ")),
      said && element("p", {}, said),
    ];
  }

  function counts(pass) {
    const items = pass.changes.map(({ kind, subject, n, source, lines }) =>
      element("li", {}, `${say(kind)} `, code(subject), ` ×${n} `, likeliest(source, lines)),
    );
    const list = (some) => element("ul", { className: "counts" }, ...some);
    const rest = items.slice(MOST_COUNTS);
    const summary = element("summary", {}, say("more", { n: rest.length }));
    return [list(items.slice(0, MOST_COUNTS)), rest.length ? element("details", {}, summary, list(rest)) : ""];
  }

  function side(name, source) {
    const picture = source
      ? element("pre", { className: "diagram" }, code(source))
      : element("p", {}, say("nothing"));
    return element("figure", { className: name }, element("figcaption", {}, say(name)), picture);
  }

  function change({ action, name, before, after }) {
    if (action === "converted") return [`${say(action)} `, code(before), " → ", code(name)];
    if (action !== "changed") return spaced([say(action), name && code(name)]);
    const value = (text) => (text === null ? say("unset") : code(text));
    return [code(name), element("br"), value(before), " → ", value(after)];
  }

  function cause({ source, code: line, match, others, when }) {
    if (!source) return say("no_line");
    return [
      ...spaced([likeliest(source, others.length + 1), match === "general" && say("general")]),
      when && element("div", { className: "rule" }, say("when", { condition: when })),
      element("div", { className: "source" }, line),
      others.length
        ? element("div", { className: "others" }, ...spaced([say("or"), ...others.map(place)]))
        : "",
    ];
  }

  function hunk(shown, causes, pass) {
    const rows = shown.lines.map((line) => [
      `${say(line.kind)} ${line.ids.map((id) => `#${id}`).join(" ")}`,
      change(line),
      cause(causes[line.cause]),
    ]);
    const where = [
      shown.function !== pass.function && say("inside", { name: shown.function }),
      shown.scripts.length && say("script", { lines: shown.scripts.join(", ") }),
    ];
    const keys = ["created", "deleted", "converted", "changed"].map((action) =>
      element("span", { className: `key ${action}` }, say(action)),
    );
    return [
      element("div", { className: "sides" }, side("before", shown.before), side("after", shown.after)),
      element("p", { className: "facts" }, ...spaced([...keys, say("legend"), ...where])),
      table([say("what"), say("change"), say("line")], rows),
      element("p", { className: "facts" }, say("inferred")),
    ];
  }

  passflow.changes = { head, counts, failure, hunk, time };
})();
