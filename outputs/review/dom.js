// Elements are built from nodes and never from markup, so a site's text stays text.

const byId = (id) => document.getElementById(id);

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) made.setAttribute(name, value);
  }
  fill(made, ...children);
  return made;
}

/** Children that are false, null or empty are skipped. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

function button(label, act) {
  const made = element("button", {}, label);
  made.addEventListener("click", act);
  return made;
}

function link(url) {
  if (!/^https?:\/\//i.test(url)) return element("span", {}, url);
  return element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, readable(url));
}

/** Escaped Japanese is shown as letters. Escapes of anything else could disguise the address. */
function readable(url) {
  return url.replace(/(?:%[89a-f][\da-f])+/gi, (escaped) => {
    try {
      const text = decodeURIComponent(escaped);
      return /^[\p{L}\p{N}、。・（）]+$/u.test(text) ? text : escaped;
    } catch {
      return escaped;
    }
  });
}

/** The Enter that confirms a Japanese conversion is not a command. */
const isComposing = (event) => event.isComposing || event.keyCode === 229;

const counted = (number) => number.toLocaleString("en");
