// Answers the theme's search box, in place of its worker. It must be loaded before the theme.
//
// The theme's index of English words cannot find `l1copy` in L1CopyInReuseMerge, and knows no
// Chinese words. A site's text is small enough to scan, which finds both, from file:// too.
(() => {
  "use strict";
  const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3]; // the theme's messages
  const WEIGHTS = { whole: 1000, title: 100, tag: 60, text: 1 };
  const [TEASER_BEFORE, TEASER_LENGTH] = [50, 220];
  const HAN = /\p{sc=Han}/u;
  const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'", "#39": "'" };

  // The theme shows titles, teasers and tags as HTML.
  const escaped = (text) => text.replace(/[&<>"]/g, (each) => `&#${each.charCodeAt(0)};`);
  const plain = (markup) =>
    markup
      .replace(/<[^>]*>|\u200b/g, "")
      .replace(/&(#?\w+);/g, (entity, name) => ENTITIES[name] ?? entity);
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  // `copy` starts a word of L1CopyIn and of copy_in; `ub` starts none of "subgraph".
  function startsWord(text, at) {
    const [before, here, next] = [text[at - 1] ?? "", text[at], text[at + 1] ?? ""];
    if (!/[a-z\d]/i.test(before) || !/[a-z\d]/i.test(here)) return true;
    return /[A-Z]/.test(here) && (!/[A-Z]/.test(before) || /[a-z]/.test(next));
  }

  // One word of a query. Case and underscores do not matter: GRAPH_PARTITION is GraphPartition.
  function term(word, source = [...word.replaceAll("_", "")].map(literal).join("_?")) {
    const pattern = new RegExp(source, "gi");
    const find = (text) => [...text.matchAll(pattern)].filter((m) => startsWord(text, m.index));
    return { word, find };
  }

  // Chinese has no spaces. A run that a text lacks may still be words that it has, each of two
  // characters or more: 乱序调度 is found in 乱序指令调度, but 苹果 is not found in 结果.
  function wordsIn(run, text, known = new Map()) {
    if (text.includes(run)) return [run];
    if (!known.has(run)) {
      known.set(run, null);
      for (let cut = run.length - 2; cut >= 2 && !known.get(run); cut--) {
        const rest = text.includes(run.slice(0, cut)) && wordsIn(run.slice(cut), text, known);
        if (rest) known.set(run, [run.slice(0, cut), ...rest]);
      }
    }
    return known.get(run);
  }

  // For each part of a query, a function that gives the terms to look for in a text.
  function parse(query) {
    const index = query.match(/^pass[\s_]*(\d+)_?$/i); // of a dump folder
    if (index) {
      const folder = `Pass_${String(Number(index[1])).padStart(2, "0")}`;
      return [() => [term(folder, `${folder}_`)]];
    }
    const parts = query.replace(/\p{sc=Han}+/gu, " $& ").split(/[\s,;?!"“”‘’、。()]+/);
    return parts
      .filter((part) => /[\p{L}\p{N}]/u.test(part))
      .map((part) => {
        const whole = [term(part)];
        return HAN.test(part) ? (text) => wordsIn(part, text)?.map((w) => term(w)) : () => whole;
      });
  }

  function judge(doc, parts, query) {
    const terms = [];
    let score = 0;
    for (const part of parts) {
      const found = part(doc.all);
      if (!found) return null;
      for (const each of found) {
        const inTitle = each.find(doc.title).length > 0;
        const inTag = doc.tags.some((tag) => each.find(tag).length);
        const inText = Math.log2(1 + each.find(doc.text).length);
        if (!inTitle && !inTag && !inText) return null;
        const worth = inTitle * WEIGHTS.title + inTag * WEIGHTS.tag + inText * WEIGHTS.text;
        score += worth / found.length ** 2; // a run that is found whole counts for more
        terms.push(each);
      }
    }
    const squeezed = (text) => text.toLowerCase().replace(/[\s_]/g, "");
    const isWhole = squeezed(doc.title.split("::").at(-1)) === squeezed(query);
    // Of two titles that match, the shorter has less in it that was not asked for.
    return { terms, score: (score + isWhole * WEIGHTS.whole + 1 / (2 + doc.title.length)) * doc.boost };
  }

  function marked(text, terms) {
    let [markup, done] = ["", 0];
    for (const match of terms.flatMap((each) => each.find(text)).sort((a, b) => a.index - b.index)) {
      if (match.index < done) continue;
      markup += `${escaped(text.slice(done, match.index))}<mark>${escaped(match[0])}</mark>`;
      done = match.index + match[0].length;
    }
    return markup + escaped(text.slice(done));
  }

  function result(doc, { terms, score }) {
    const first = terms.map((each) => each.find(doc.text)[0]).find(Boolean)?.index ?? 0;
    const start = first > TEASER_BEFORE ? first - TEASER_BEFORE : 0;
    const teaser = doc.text.slice(start, start + TEASER_LENGTH);
    const tags = doc.tags.filter((tag) => terms.some((each) => each.find(tag).length));
    return {
      location: doc.location,
      title: marked(doc.title, terms),
      text: teaser && `<p>${start ? "…" : ""}${marked(teaser, terms)}…</p>`,
      tags: tags.length ? tags.map((tag) => marked(tag, terms)) : undefined,
      terms: Object.fromEntries(terms.map((each) => [each.word, true])),
      score,
    };
  }

  // A list for each page that matches: its sections, the best first, and the page itself.
  function search(docs, typed) {
    const query = typed.normalize("NFKC").trim();
    const parts = parse(query);
    const pages = new Map();
    for (const doc of parts.length ? docs : []) {
      const found = judge(doc, parts, query);
      if (found) pages.set(doc.page, [...(pages.get(doc.page) ?? []), result(doc, found)]);
    }
    for (const [page, found] of pages) {
      found.sort((a, b) => b.score - a.score);
      if (!found.some((each) => each.location === page.location)) {
        found.push(result(page, { terms: [], score: 0 }));
      }
    }
    return [...pages.values()].sort((a, b) => b[0].score - a[0].score);
  }

  function prepare(entries) {
    const pages = new Map();
    return entries.map(({ location, title, text, tags = [], boost = 1 }) => {
      const [path, section] = location.split("#");
      const doc = { location, title: plain(title), text: plain(text), boost };
      doc.tags = section ? [] : tags; // the theme repeats a page's tags in each of its sections
      doc.all = [doc.title, doc.text, ...doc.tags].join("\n");
      if (!pages.has(path)) pages.set(path, doc);
      doc.page = pages.get(path);
      return doc;
    });
  }

  window.Worker = class extends EventTarget {
    postMessage({ type, data }) {
      const answer = (data) =>
        setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data })));
      if (type === SETUP) {
        this.entries = data.docs;
        answer({ type: READY });
      } else if (type === QUERY) {
        if (data) this.docs ??= prepare(this.entries);
        answer({ type: RESULT, data: { items: data ? search(this.docs, data) : [] } });
      }
    }
  };

  // The theme searches when a key is released. An input method or a paste releases none.
  for (const type of ["input", "compositionend"]) {
    document.addEventListener(type, ({ target, isComposing }) => {
      if (target.matches(".md-search__input") && !isComposing) {
        target.dispatchEvent(new KeyboardEvent("keyup"));
      }
    });
  }
})();
