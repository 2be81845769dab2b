// The Compare tab: heuristics and methods on the same instances.

import { find, make, numberIn, onSubmit } from "./dom.js";
import type { Requests } from "./protocol.js";
import type { Session } from "./session.js";

const METHODS = {
  optimal: "IDA*",
  astar: "A*",
  fast: "Fast",
  bfs: "Breadth-first",
  bidirectional: "Bidirectional",
};

/** A comparison that takes seconds: how many instances, at what distance, and what is too weak for those. */
const SUGGESTIONS: Record<string, [string, string, string[]] | undefined> = {
  rotation: ["100", "", ["zero"]],
  "tiles:3x3": ["100", "", ["zero"]],
  cube: ["20", "8", ["zero"]],
};
const FOR_TILES: [string, string, string[]] = ["20", "30", ["zero", "misplaced"]];

function option(
  name: string,
  value: string,
  checked: boolean,
  ...label: (Node | string)[]
): HTMLElement {
  return make(
    "label",
    {},
    make("input", { type: "checkbox", name, value, checked }),
    make("span", {}, ...label),
  );
}

function ticked(name: string): string[] {
  return new FormData(find<HTMLFormElement>("compare-form")).getAll(name) as string[];
}

export class CompareTab {
  private isListed = false;
  /** The latest. */
  private request?: object;
  private readonly tooWeak: string[];

  constructor(private readonly session: Session) {
    const methods = Object.entries(METHODS).filter(([name]) =>
      session.description.methods.includes(name),
    );
    find("methods").replaceChildren(
      ...methods.map(([name, label]) => option("method", name, name === "optimal", label)),
    );
    const [count, depth] = [find<HTMLInputElement>("count"), find<HTMLInputElement>("depth")];
    [count.value, depth.value, this.tooWeak] = SUGGESTIONS[session.description.name] ?? FOR_TILES;
    find("results").hidden = true;
    find("compare-fault").textContent = "";
    onSubmit("compare-form", () => this.compare());
  }

  /** At first the quick ones are ticked. The table that was built last always is. */
  listHeuristics(): void {
    const { offers, built } = this.session;
    const useful = offers.filter(({ spec }) => !this.tooWeak.includes(spec));
    const quick = useful.filter(({ small }, place) => small || place < 2).map(({ spec }) => spec);
    const chosen = [...(this.isListed ? ticked("heuristic") : quick), built.at(-1)?.spec];
    const choices = offers.map(({ spec, about, size }) =>
      option(
        "heuristic",
        spec,
        chosen.includes(spec),
        make("code", {}, spec),
        make("small", {}, [about || "built by you", size].filter(Boolean).join(" · ")),
      ),
    );
    find("heuristics").replaceChildren(...choices);
    this.isListed = true;
  }

  private async compare(): Promise<void> {
    const [heuristics, methods, depth] = [ticked("heuristic"), ticked("method"), numberIn("depth")];
    const isBlind = methods.every((method) => method === "bfs" || method === "bidirectional");
    if (methods.length === 0 || (heuristics.length === 0 && !isBlind)) {
      find("compare-fault").textContent = "Choose a heuristic and a method.";
      return;
    }
    const random = numberIn("count");
    const request = {
      heuristics: isBlind ? [] : heuristics,
      methods,
      random,
      depth,
      seed: numberIn("seed") ?? 1,
      limits: { timeout: numberIn("timeout") },
    };
    find("results").hidden = true;
    const fault = find("compare-fault");
    this.request = request;
    const isDone = await this.session.run("Comparing", fault, async (ask) =>
      show(await ask("compare", request)),
    );
    if (!isDone && this.session.isCurrent && request === this.request)
      fault.textContent ||= "The comparison has stopped before its end.";
  }
}

function show({ table: [header = [], ...rows], plots, csv }: Requests["compare"][1]): void {
  const row = ([name = "", ...figures]: string[]): HTMLElement =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, name),
      ...figures.map((figure) => make("td", {}, figure)),
    );
  const head = make(
    "thead",
    {},
    make("tr", {}, ...header.map((name) => make("th", { scope: "col" }, name))),
  );
  find("table").replaceChildren(head, make("tbody", {}, ...rows.map(row)));
  const plot = ([file, svg]: [string, string]): HTMLElement =>
    make("img", {
      alt: `A plot of the table's figures: ${file.replace(".svg", "")}`,
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    });
  find("plots").replaceChildren(...plots.map(plot));
  const link = find<HTMLAnchorElement>("csv");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  find("results").hidden = false;
  find("results").scrollIntoView({ block: "nearest" });
}
