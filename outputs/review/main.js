// Starts the page.

async function start() {
  const table = await Table.load();
  const leftOut = Object.entries(table.leftOut).filter(([, count]) => count);
  fill(byId("left-out"), leftOut.map(([kind, count]) => table.say(`left_${kind}`, counted(count))).join(" "));
  byId("left-out").hidden = !leftOut.length;
  byId("workspace").hidden = false;

  const edits = new Edits(table);
  const view = new View(table, edits);
  const grid = new Grid(table, edits, view);
  const panel = new Panel(table, edits, grid);
  const toolbar = new Toolbar(table, edits, view, grid, panel);
  edits.addEventListener("change", () => [grid, panel, toolbar].forEach((part) => part.draw()));
  addEventListener("beforeunload", (event) => {
    if (edits.isUnsaved || panel.editor.hasDraft) event.preventDefault();
  });
  grid.choose(0, 0);
  toolbar.draw();
  if (edits.count) toolbar.tell("restored");
}

byId("no-script").hidden = byId("unreadable").hidden = true;
start()
  .catch((error) => {
    byId("workspace").hidden = true;
    byId("unreadable").hidden = false;
    byId("unreadable").classList.add("certain");
    throw error;
  })
  .finally(() => (byId("loading").hidden = true));
