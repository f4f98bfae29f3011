// The analyst's edits: their history, their copy in the browser's store, and corrections.json.

const MARK = "_mark";

class Edits extends EventTarget {
  #table;
  #rows = new Map(); // record id -> field -> {value, text, was}
  #done = [];
  #undone = [];
  #saved = "";

  constructor(table) {
    super();
    this.#table = table;
    this.#recall();
    // The same page in another tab would otherwise write over these edits.
    addEventListener("storage", (event) => {
      if (event.key !== this.#key) return;
      this.#recall();
      this.dispatchEvent(new Event("change"));
    });
  }

  get count() { return this.#corrections().length; }
  get canUndo() { return this.#done.length > 0; }
  get isUnsaved() { return this.count > 0 && JSON.stringify(this.#corrections()) !== this.#saved; }
  get #key() { return `ochibo-review-${this.#table.key}`; }

  touches(row) { return this.#rows.has(row.id); }
  of(row, at) { return this.#rows.get(row.id)?.get(this.#table.columns[at].path); }
  text(row, at) { return this.of(row, at)?.text ?? row.texts[at]; }

  mark(row) {
    const edit = this.#rows.get(row.id)?.get(MARK);
    return edit ? edit.value : row.mark;
  }

  /** An edited cell is no longer a doubt or a gap. */
  flags(row, at) {
    const edit = this.of(row, at), flags = row.flags[at] ?? 0;
    if (edit?.confirms) return (flags & ~DOUBT) | (flags & CORRECTED ? 0 : CHECKED);
    return edit ? CORRECTED | (flags & CHANGED) : flags;
  }

  setText(row, at, text, value = text || null) {
    const was = row.texts[at];
    this.#change(row, this.#table.columns[at].path, text === was ? undefined : { value, text, was });
  }

  /** Stating a value again settles the doubt about it. */
  confirm(row, at) {
    const text = row.texts[at];
    this.#change(row, this.#table.columns[at].path, { value: text, text, was: text, confirms: true });
  }

  toggleMark(row, mark) {
    const value = this.mark(row) === mark ? null : mark;
    this.#change(row, MARK, value === row.mark ? undefined : { value, was: row.mark });
  }

  undo() { return this.#replay(this.#done, this.#undone, "before"); }
  redo() { return this.#replay(this.#undone, this.#done, "after"); }

  save() {
    const corrections = this.#corrections();
    const text = JSON.stringify({ run: this.#table.run, corrections }, null, 2) + "\n";
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: "corrections.json" }).click();
    this.#saved = JSON.stringify(corrections);
    this.#keep();
  }

  #entries() {
    return [...this.#rows].flatMap(([id, fields]) => [...fields].map(([field, edit]) => [id, field, edit]));
  }

  #corrections() {
    return this.#entries().map(([_id, field, { value }]) => ({ _id, field, value }));
  }

  #change(row, field, after) {
    const before = this.#rows.get(row.id)?.get(field);
    if (JSON.stringify(before) === JSON.stringify(after)) return;
    this.#done.push({ row, field, before, after });
    this.#undone = [];
    this.#put(row.id, field, after);
    this.#keep();
  }

  #replay(from, to, side) {
    const step = from.pop();
    if (step) {
      to.push(step);
      this.#put(step.row.id, step.field, step[side]);
      this.#keep();
    }
    return step;
  }

  #put(id, field, edit) {
    const fields = this.#rows.get(id) ?? new Map();
    if (edit) fields.set(field, edit);
    else fields.delete(field);
    if (fields.size) this.#rows.set(id, fields);
    else this.#rows.delete(id);
  }

  #keep() {
    try {
      localStorage.setItem(this.#key, JSON.stringify({ entries: this.#entries(), isUnsaved: this.isUnsaved }));
    } catch {
      // The store is off or full. Leaving the page still warns of unsaved edits.
    }
    this.dispatchEvent(new Event("change"));
  }

  /** A page written again after an export already holds some of the edits, which are then dropped. */
  #recall() {
    this.#rows.clear();
    try {
      const { entries, isUnsaved } = JSON.parse(localStorage.getItem(this.#key));
      for (const [id, field, edit] of entries) {
        const row = this.#table.byId.get(id);
        const at = this.#table.columns.findIndex((column) => column.path === field);
        if (edit.confirms && !(row?.flags[at] & DOUBT)) continue;
        if (row && edit.was === (field === MARK ? row.mark : row.texts[at])) this.#put(id, field, edit);
      }
      this.#saved = isUnsaved ? "" : JSON.stringify(this.#corrections());
    } catch {
      // Nothing was kept.
    }
  }
}
