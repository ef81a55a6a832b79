// What the other scripts share. words.js, which passflow writes from its catalogues, comes first.
window.passflow = {
  element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  },

  button(text, title, onclick) {
    return passflow.element("button", { type: "button", title, ariaLabel: title, onclick }, text);
  },

  // A phrase in the page's language. With `n` of 1, its `_one` form if it has one.
  say(key, values = {}) {
    const phrase = (values.n === 1 && passflowWords[`${key}_one`]) || passflowWords[key];
    return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  },
};
