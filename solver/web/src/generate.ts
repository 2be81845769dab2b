// The Generate tab: choose a pattern, and watch its table fill.

import { Board } from "./board.js";
import { counted, duration, find, make, onSubmit } from "./dom.js";
import type { Square } from "./protocol.js";
import { newSeed, type Session } from "./session.js";

/** A small table is built in a blink, so each level stays on show for at least so many milliseconds. */
const PACE = 70;

export class GenerateTab {
  private readonly board = new Board(find("pattern"));
  private readonly spec = find<HTMLInputElement>("spec");
  private readonly chosen = new Set<string>();
  private squares: Square[] = [];
  private counts: number[] = [];

  constructor(private readonly session: Session) {
    this.board.clear();
    this.spec.oninput = () => {
      this.chosen.clear();
      this.draw();
      void this.measure();
    };
    onSubmit("generate-form", () => this.build());
    this.showLevels([]);
    find("built").textContent = "";
    void this.start();
  }

  private async start(): Promise<void> {
    // Where there are many goals, any state shows the cells.
    const anyState = async (): Promise<string> =>
      (await this.session.ask("scramble", { seed: newSeed() })).state;
    const play = (text: string | null): Promise<Square[]> =>
      this.session.ask("play", { text, moves: "" }).then(({ frames }) => frames[0].squares);
    const byCell = (squares: Square[]): Square[] =>
      squares.flatMap((square) =>
        square.piece === null ? [] : { ...square, label: square.piece, fill: "#f1e4c8" },
      );
    this.squares = await play(null).then(
      (squares) => squares.map((square) => ({ ...square, marked: false })),
      async () =>
        byCell(await play(await anyState())).map((square) => ({
          ...square,
          x: square.x - 1,
          y: square.y - 1,
        })),
    );
    if (!this.session.isCurrent) return;
    // With other settings of the same puzzle, the spec still holds.
    if (this.spec.dataset.puzzle !== this.session.description.name) this.spec.value = "";
    this.spec.dataset.puzzle = this.session.description.name;
    this.draw();
    await this.measure();
  }

  private choose(piece: string): void {
    if (!this.chosen.delete(piece)) this.chosen.add(piece);
    const pieces = [...this.chosen].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    this.spec.value = pieces.length ? `pdb(${pieces.join(",")})` : "";
    this.draw();
    void this.measure();
  }

  private draw(): void {
    this.board.draw(this.squares, {
      applies: (square) => square.piece !== null,
      act: (square) => this.choose(square.piece ?? ""),
      describe: (square) => square.piece ?? square.label,
      isPressed: (square) => this.chosen.has(square.piece ?? ""),
      isWalked: true,
    });
  }

  private async measure(): Promise<void> {
    const spec = this.spec.value.trim();
    let [size, fault, canBuild] = ["Choose some pieces.", "", false];
    try {
      const offer = spec ? await this.session.ask("measure", { spec }) : undefined;
      if (offer) {
        const verdict = offer.fits ? "" : ", which is more than the memory that is chosen above";
        size = offer.size
          ? `This takes ${offer.size}${verdict}.`
          : "This is a formula, and has no table.";
        canBuild = offer.size !== null && offer.fits;
      }
    } catch (error) {
      [size, fault] = ["", (error as Error).message];
    }
    if (spec !== this.spec.value.trim()) return;
    find("size").textContent = size;
    find("generate-fault").textContent = fault;
    find<HTMLButtonElement>("build").disabled = !canBuild;
  }

  private async build(): Promise<void> {
    const spec = this.spec.value.trim();
    let shown = Promise.resolve();
    // The levels of a build that has been given up go to a list that is no longer on show.
    const counts: number[] = (this.counts = []);
    const reveal = (distance: number, count: number): void => {
      shown = shown.then(async () => {
        counts.splice(distance, Infinity, count);
        if (counts !== this.counts || !this.session.isCurrent) return;
        this.showLevels(counts);
        await new Promise((resolve) => setTimeout(resolve, PACE));
      });
    };
    this.showLevels(counts);
    find("built").textContent = "";
    const isBuilt = await this.session.run("Building", find("generate-fault"), async (ask) => {
      let hasLevels = false;
      const tables = await ask("generate", { spec }, (news) => {
        if (news.kind !== "level") return;
        hasLevels = true;
        reveal(news.distance, news.count);
      });
      const last = tables.at(-1);
      if (!last) return;
      this.session.remember({ ...(await ask("measure", { spec })), about: "built by you" });
      // A table that takes minimums over one that is there already needs no search.
      if (!hasLevels) last.counts?.forEach((count, distance) => reveal(distance, count));
      await shown;
      if (counts !== this.counts || !this.session.isCurrent) return;
      const isProjected = last.counts && hasLevels && String(last.counts) !== String(counts);
      if (last.counts) this.showLevels(last.counts, "Entries");
      const entries = tables.reduce((sum, table) => sum + (table.used_entries ?? table.entries), 0);
      const seconds = tables.reduce((sum, table) => sum + (table.build_seconds ?? 0), 0);
      find("built").textContent =
        `Built ${counted(tables.length, "table")} of ${entries.toLocaleString("en")} entries in ${duration(seconds)}. Solve and Compare now offer ${spec}.${isProjected ? " Each entry keeps the least distance of several states that the search told apart." : ""}`;
    });
    if (isBuilt || counts !== this.counts || !this.session.isCurrent) return;
    this.counts = [];
    find("built").textContent = "The build has stopped before its end.";
  }

  private showLevels(counts: number[], what = "States"): void {
    find("counted").textContent = what;
    const most = Math.max(1, ...counts);
    const row = (count: number, distance: number): HTMLElement => {
      const bar = make("td", { className: "bar" }, make("span"));
      bar.style.setProperty("--share", String(count / most));
      return make(
        "tr",
        {},
        make("th", { scope: "row" }, String(distance)),
        make("td", {}, count.toLocaleString("en")),
        bar,
      );
    };
    find("levels").replaceChildren(...counts.map(row));
    find("level-table").hidden = counts.length === 0;
    find("level-hint").hidden = counts.length > 0;
  }
}
