// The Solve tab: a short solution at once, and then the proof that none is shorter.

import { counted, duration, find, make, onSubmit } from "./dom.js";
import { Editor } from "./editor.js";
import { Player } from "./player.js";
import type { Answer, Stage } from "./protocol.js";
import { type Ask, type Session, stop } from "./session.js";

const METHODS = { optimal: "Shortest", fast: "Short", "corners-first": "Corners first" };

/** What is known of one state's distance. */
interface Search {
  state: string;
  lower: number;
  upper: number;
  isRunning: boolean;
}

export class SolveTab {
  readonly editor: Editor;
  private readonly player = new Player((frame) => {
    this.editor.stopPainting();
    this.editor.show(frame);
  });
  private readonly method = find<HTMLSelectElement>("method");
  private readonly heuristic = find<HTMLSelectElement>("heuristic");
  private search?: Search;

  constructor(private readonly session: Session) {
    this.editor = new Editor(session, () => this.forget());
    const methods = Object.entries(METHODS).filter(([name]) =>
      session.description.methods.includes(name),
    );
    this.method.replaceChildren(
      ...methods.map(([value, label]) => make("option", { value }, label)),
    );
    this.heuristic.replaceChildren();
    onSubmit("solve-form", () => this.solve());
    this.forget();
  }

  listHeuristics(): void {
    const { value } = this.heuristic;
    const options = this.session.offers.map(({ spec, size }) =>
      make("option", { value: spec, selected: spec === value }, size ? `${spec} (${size})` : spec),
    );
    this.heuristic.replaceChildren(make("option", { value: "" }, "Auto"), ...options);
  }

  /** Drops the solution of a state that is no longer the one on the board. */
  forget(): void {
    if (this.search?.isRunning) stop();
    this.search = undefined;
    this.player.clear();
    find("bounds").hidden = true;
    for (const id of ["verdict", "effort", "solve-fault"]) find(id).textContent = "";
  }

  private async solve(): Promise<void> {
    await this.editor.settled();
    // From the middle of a solution it is the start that is meant, to try another method on.
    const state = (this.player.frames[0] ?? this.editor.frame)?.state;
    this.forget();
    if (state === undefined) {
      find("solve-fault").textContent =
        "There is no state to solve: see the message under its text.";
      return;
    }
    const search: Search = (this.search = { state, lower: 0, upper: Infinity, isRunning: true });
    await this.session.run("Solving", find("solve-fault"), (ask) => this.find(search, ask));
    search.isRunning = false;
    this.showBounds(search);
  }

  private async find(search: Search, ask: Ask): Promise<void> {
    const [{ state }, method, heuristic] = [
      search,
      this.method.value,
      this.heuristic.value || undefined,
    ];
    const first = await ask("solve", {
      state,
      options: { method: method === "optimal" ? "fast" : method },
    });
    await this.accept(search, first.answer, first.stages);
    if (method === "optimal" && (!first.answer.optimal || heuristic)) {
      find("effort").textContent = "";
      const { answer } = await ask("solve", { state, options: { method, heuristic } }, (news) => {
        if (news.kind === "bounds") void this.improve(search, news.lower, news.upper, news.moves);
      });
      await this.accept(search, answer);
    }
    const { frames } = this.player;
    const { values, spec } = await ask("estimate", {
      states: frames.map((frame) => frame.state),
      spec: heuristic,
    });
    this.player.estimate(frames, values, spec);
  }

  private async accept(search: Search, answer: Answer, stages: Stage[] = []): Promise<void> {
    const { solution, length, lower_bound, heuristic, generated, seconds, error } = answer;
    if (solution === null || length === null) throw new Error(error ?? "no solution was found");
    const nodes = generated === null ? "" : `${counted(generated, "node")} with ${heuristic}, in `;
    find("effort").textContent = `${nodes}${duration(seconds ?? 0)}`;
    await this.improve(search, lower_bound ?? 0, length, solution, stages);
  }

  private async improve(
    search: Search,
    lower: number,
    upper: number,
    moves: string,
    stages: Stage[] = [],
  ): Promise<void> {
    const isShorter = upper < search.upper;
    [search.lower, search.upper] = [Math.max(search.lower, lower), Math.min(search.upper, upper)];
    if (isShorter) {
      const { frames } = await this.session.ask("play", { text: search.state, moves });
      if (search !== this.search) return;
      this.player.offer(frames, stages, () => {
        const chosen = this.session.offers.find(
          ({ spec, small }) => small && spec === this.heuristic.value,
        );
        // The search's own heuristic may be stronger, and takes over when the search ends.
        this.session
          .ask("estimate", { states: frames.map((frame) => frame.state), spec: chosen?.spec })
          .then(({ values, spec }) => this.player.estimate(frames, values, spec, true))
          .catch(() => undefined);
      });
    }
    this.showBounds(search);
  }

  private showBounds(search: Search): void {
    const { lower, upper, isRunning } = search;
    if (search !== this.search || upper === Infinity) return;
    const open = `${lower ? `so far; at least ${lower} are needed` : "by a method that people can learn"}${isRunning && this.method.value === "optimal" ? ". Still searching…" : ""}`;
    const verdict =
      upper === 0
        ? ["Already solved"]
        : [make("b", {}, counted(upper, "move")), lower < upper ? ` ${open}` : " proved shortest"];
    find("verdict").replaceChildren(...verdict);
    find("bounds").hidden = lower === 0 || lower >= upper;
    find("bounds").style.setProperty("--proved", String(lower / upper));
    find("lower").textContent = `shorter than ${lower}: ruled out`;
    find("upper").textContent = `${upper}: found`;
  }
}
