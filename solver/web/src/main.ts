// Opens the puzzle and the tab that the address names.

import * as address from "./address.js";
import { CompareTab } from "./compare.js";
import { find, make } from "./dom.js";
import { GenerateTab } from "./generate.js";
import { Session, stop } from "./session.js";
import { showShelf } from "./shelf.js";
import { SolveTab } from "./solve.js";

const TABS = ["solve", "generate", "compare"];
const puzzle = find<HTMLSelectElement>("puzzle");
const memory = find<HTMLSelectElement>("memory");
const goal = find<HTMLSelectElement>("goal");
let solve: SolveTab | undefined;

function showTab(): void {
  const shown = TABS.find((tab) => tab === address.read().get("tab")) ?? "solve";
  for (const tab of TABS) {
    find(tab).hidden = tab !== shown;
    find(`to-${tab}`).ariaCurrent = tab === shown ? "page" : null;
  }
}

/** A link may name a value that the list lacks, such as a board of another size. */
function select(list: HTMLSelectElement, value: string | null): void {
  list.value = value ?? list.querySelector<HTMLOptionElement>("[selected]")?.value ?? "";
  if (value && list.value !== value)
    list.append(make("option", { value, selected: true }, value.slice(0, 24)));
}

async function open(): Promise<void> {
  const fields = address.read();
  for (const list of [puzzle, memory, goal]) select(list, fields.get(list.id));
  address.write({ puzzle: puzzle.value });
  showTab();
  solve?.forget();
  const main = find("main");
  try {
    const session = await Session.open({
      name: puzzle.value,
      settings: { memory: memory.value, goal: goal.value || undefined },
    });
    if (!session.isCurrent) return;
    find("goal-field").hidden = !session.description.name.startsWith("tiles");
    const tabs = [(solve = new SolveTab(session)), new CompareTab(session)];
    new GenerateTab(session);
    session.onBuilt = () => tabs.forEach((tab) => tab.listHeuristics());
    session.onBuilt();
    const state = fields.get("state");
    if (state) solve.editor.type(state);
    else solve.editor.scramble();
    await solve.editor.settled();
    [main.hidden, find("notice").textContent] = [false, ""];
    if (!solve.editor.frame) find("text").focus();
  } catch (error) {
    [main.hidden, find("notice").textContent] = [true, (error as Error).message];
  }
}

function change(fields: Record<string, string>): void {
  address.write(fields);
  void open();
}

for (const tab of TABS) {
  find(`to-${tab}`).onclick = () => {
    address.write({ tab: tab === "solve" ? "" : tab });
    showTab();
  };
}
puzzle.onchange = () => change({ puzzle: puzzle.value, goal: "", state: "" });
goal.onchange = () => change({ goal: goal.value });
memory.onchange = () => change({ memory: memory.value });
find("stop").onclick = stop;
addEventListener("keydown", (event) => event.key === "Escape" && stop());
addEventListener("hashchange", () => void open());
void open().then(showShelf);
