// Fills in a form as a user would. Scripts often draw one with no <form> and no names, so labels count too.
(() => {
  const SEARCH = /search|find|^go$|filter|apply|show|submit|(log|sign) ?in|検索|絞り?込|表示|探す|ログイン/i;
  const UNDO = /clear|reset|cancel|back|クリア|リセット|戻る|取消/i;
  const BUTTONS = "button, input[type=submit], input[type=button], input[type=image], [role=button]";
  const key = (text) =>
    (text || "").normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/^[ :*※]+|(必須|[ :*※])+$/g, "");
  const isTicked = (field) => /^(checkbox|radio)$/.test(field.type);
  const labelOf = (button) => key(button.innerText || button.value || button.alt || button.ariaLabel);

  const names = (field) => [field.name, field.name.replace(/\[\]$/, ""), field.name.split("$").pop(), field.id];
  const labels = (field) => [
    ...[...(field.labels || [])].map((label) => label.textContent.replace(field.textContent, "")),
    ...["aria-label", "placeholder", "title"].map((name) => field.getAttribute(name)),
  ];
  const headings = (field) => [
    field.closest("td, dd")?.previousElementSibling?.textContent,
    field.closest("fieldset")?.querySelector("legend")?.textContent,
    isTicked(field) ? "" : field.previousSibling?.textContent.trim() || field.previousElementSibling?.textContent,
  ];

  function fieldsCalled(name) {
    const fields = [...document.querySelectorAll("input, select, textarea, button")];
    const levels = [names, labels, headings].map((ways) => fields.filter((f) => ways(f).map(key).includes(key(name))));
    return levels.find((level) => level.length) || [];
  }

  function announce(field) {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }

  function chosen(options, texts, waysToName) {
    const found = texts.map((text) => options.find((each) => waysToName(each).map(key).includes(key(text))));
    return found.includes(undefined) ? null : found;
  }

  function tick(boxes, texts) {
    const isSwitch = boxes.length === 1 && /^(true|yes|on|1|false|no|off|0|)$/.test(key(texts[0]));
    const wanted = isSwitch
      ? boxes.filter(() => /^(true|yes|on|1)$/.test(key(texts[0])))
      : chosen(boxes, texts, (box) => [box.value, box.nextSibling?.textContent, ...labels(box)]);
    for (const box of wanted ? boxes : []) {
      if (box.checked !== wanted.includes(box) && (box.type === "checkbox" || !box.checked)) box.click();
    }
    return wanted;
  }

  let last = null;
  let named = null; // the button that the job names

  // Gives what is missing, if anything.
  window.__ochibo.fill = ([name, texts]) => {
    const fields = fieldsCalled(name);
    if (!fields.length) return "control";
    const field = fields.find(window.__ochibo.isShown) || fields[0];
    if (field.matches(BUTTONS)) {
      [named] = chosen(fields, texts, (each) => [each.value, labelOf(each)]) || [field];
      return "";
    }
    last = field;
    if (fields.some(isTicked)) return tick(fields.filter(isTicked), texts) ? "" : "option";
    if (field.localName === "select") {
      const wanted = chosen([...field.options], texts, (option) => [option.value, option.text]);
      if (!wanted) return "option";
      field.selectedIndex = -1;
      for (const option of wanted) option.selected = true;
    } else {
      // React ignores a value that is set through the element's own property.
      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, texts[0] || "");
    }
    announce(field);
    return "";
  };

  function buttonNear(field) {
    const isUsable = (each) => window.__ochibo.isShown(each) && !each.disabled && !UNDO.test(labelOf(each));
    const follows = (each) => field.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    for (let holder = field.form || field; holder; holder = field.form ? null : holder.parentElement) {
      const buttons = [...holder.querySelectorAll(BUTTONS)].filter(isUsable);
      buttons.sort((a, b) => Boolean(follows(b)) - Boolean(follows(a)));
      const button = buttons.find((each) => SEARCH.test(labelOf(each)));
      if (button || field.form) return button || buttons.find((each) => /submit|image/.test(each.type));
    }
    return null;
  }

  window.__ochibo.submit = () => {
    const field = last || document.querySelector("main form, form") || document.body;
    const button = named || buttonNear(field);
    if (button) return window.__ochibo.pressElement(button);
    for (const type of ["keydown", "keypress", "keyup"]) {
      field.dispatchEvent(new KeyboardEvent(type, { key: "Enter", keyCode: 13, which: 13, bubbles: true }));
    }
    field.closest("form")?.requestSubmit();
  };
})();
