// The state that is to be solved: scrambled, played, typed or painted.

import * as address from "./address.js";
import { Board } from "./board.js";
import { find, make, numberIn, onSubmit } from "./dom.js";
import type { Frame, Square } from "./protocol.js";
import { newSeed, type Session } from "./session.js";

const ARROWS: Record<string, string | undefined> = {
  ArrowUp: "U",
  ArrowDown: "D",
  ArrowLeft: "L",
  ArrowRight: "R",
};
const HELP: Record<string, string | undefined> = {
  rotation:
    "Bring one digit to all eight framed cells. Touch a letter, or type it, to pull its line that way.",
  cube: "Touch a centre, or type its letter, to turn that face. Shift turns it back.",
};
const TILE_HELP = "Touch a tile to slide it. The arrow keys and U, D, L and R move the gap.";

export class Editor {
  /** What the board shows, unless the last text or painting was refused. */
  frame?: Frame;
  private readonly board = new Board(find("board"));
  private readonly text = find<HTMLTextAreaElement>("text");
  /** Each change starts from the result of the one before. */
  private changes = Promise.resolve();
  /** While the user paints: the squares so far, and the one whose colour is on the brush. */
  private painting?: { squares: Square[]; brush: Square };

  /** The last painting, which is taken up again for as long as it is no cube. */
  private draft?: Square[];

  constructor(
    private readonly session: Session,
    private readonly onChange: () => void,
  ) {
    const { name, moves } = session.description;
    this.board.clear();
    find("help").textContent = HELP[name] ?? TILE_HELP;
    find("moves").replaceChildren(
      ...moves.map((move) =>
        make("button", { type: "button", onclick: () => this.move(move) }, move),
      ),
    );
    find("board").onkeydown = (event) => this.press(event);
    find("paint").hidden = name !== "cube";
    find("paint").onclick = () => this.togglePainting();
    find("reset").hidden = name === "rotation";
    find("reset").onclick = () => this.read(null);
    onSubmit("scramble-form", () => this.scramble(numberIn("scramble-depth")));
    this.text.oninput = () => (this.text.value.trim() ? this.read(this.text.value) : undefined);
    this.stopPainting();
  }

  /** Waits for the changes that have been asked for. */
  settled(): Promise<void> {
    return this.changes;
  }

  /** Shows a state from a link, as it is written. */
  type(text: string): void {
    this.text.value = text;
    this.read(text);
  }

  scramble(depth?: number): void {
    const request = { seed: newSeed(), depth };
    this.stopPainting();
    if (depth === undefined)
      return this.change(async () =>
        this.play((await this.session.ask("scramble", request)).state, ""),
      );
    void this.session.run("Scrambling", find("fault"), async (ask) =>
      this.read((await ask("scramble", request)).state),
    );
  }

  show(frame: Frame): void {
    this.frame = frame;
    if (document.activeElement !== this.text) this.text.value = frame.state;
    find("solved").hidden = !frame.solved;
    if (this.painting) return;
    this.board.draw(frame.squares, {
      applies: (square) => square.moves !== null,
      act: (square, isReversed) => {
        find("board").focus({ preventScroll: true });
        this.move(this.reversed(square.moves ?? "", isReversed));
      },
      describe: (square) => (square.moves ? `${square.label}: play ${square.moves}` : square.label),
    });
  }

  private read(text: string | null): void {
    this.draft = undefined;
    this.stopPainting();
    this.change(() => this.play(text, ""));
  }

  private move(moves: string): void {
    if (this.frame) this.stopPainting();
    // A move that is not legal here, such as one off the edge, just does nothing.
    this.change(
      async () => this.frame && this.play(this.frame.state, moves).catch(() => undefined),
    );
  }

  private change(action: () => Promise<void>): void {
    this.changes = this.changes.then(action).catch((error: Error) => {
      this.frame = undefined;
      this.onChange();
      this.tell(error.message, []);
      find("solved").hidden = true;
    });
  }

  private async play(text: string | null, moves: string): Promise<void> {
    const { frames, unsolvable, notes } = await this.session.ask("play", { text, moves });
    if (!this.session.isCurrent) return;
    const frame = frames.at(-1) ?? frames[0];
    this.onChange();
    this.show(frame);
    this.tell(unsolvable ? `This cannot be solved: ${unsolvable}` : "", notes);
    address.write({ state: frame.state });
  }

  private tell(fault: string, notes: string[]): void {
    find("fault").textContent = find("paint-fault").textContent = fault;
    find("notes").textContent = notes.join("\n");
    this.text.ariaInvalid = String(fault !== "");
  }

  private reversed(move: string, isReversed: boolean): string {
    return isReversed && this.session.description.moves.includes(`${move}'`) ? `${move}'` : move;
  }

  private press(event: KeyboardEvent): void {
    const hasGap = HELP[this.session.description.name] === undefined;
    const move = (hasGap && ARROWS[event.key]) || event.key.toUpperCase();
    if (
      this.painting ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      !this.session.description.moves.includes(move)
    )
      return;
    event.preventDefault();
    this.move(this.reversed(move, event.shiftKey));
  }

  private togglePainting(): void {
    if (this.painting) return this.stopPainting();
    this.change(async () => {
      const solved = async (): Promise<Square[]> =>
        (await this.session.ask("play", { text: null, moves: "" })).frames[0].squares;
      const squares = (this.draft = structuredClone(
        this.frame?.squares ?? this.draft ?? (await solved()),
      ));
      const centres = squares.filter((square) => square.moves !== null);
      const painting = { squares, brush: centres[0] as Square };
      const swatch = (centre: Square): HTMLElement => {
        const onchange = (): Square => (painting.brush = centre);
        const label = make(
          "label",
          {},
          make("input", {
            type: "radio",
            name: "brush",
            checked: centre === painting.brush,
            onchange,
          }),
          centre.label,
        );
        label.style.setProperty("--fill", centre.fill);
        return label;
      };
      find("brushes").replaceChildren(...centres.map(swatch));
      this.painting = painting;
      this.showTools();
      this.paint();
      find("brushes").querySelector("input")?.focus();
      find("board").scrollIntoView({ block: "nearest" });
    });
  }

  /** Draws the painting, after one more sticker if one is given. The library says what is wrong so far. */
  private paint(sticker?: Square): void {
    if (!this.painting) return;
    const { squares, brush } = this.painting;
    if (sticker) {
      Object.assign(sticker, { label: brush.label, fill: brush.fill });
      const text = squares
        .toSorted((a, b) => (a.cell ?? 0) - (b.cell ?? 0))
        .map((square) => square.label)
        .join("");
      this.text.value = text;
      this.change(() => this.play(text, ""));
    }
    this.board.draw(squares, {
      applies: (square) => square.piece !== null,
      act: (square) => this.paint(square),
      describe: (square) => square.label,
      isWalked: true,
    });
  }

  stopPainting(): void {
    const wasPainting = this.painting !== undefined;
    this.painting = undefined;
    this.showTools();
    if (wasPainting && this.frame) this.show(this.frame);
  }

  private showTools(): void {
    const isPainting = this.painting !== undefined;
    find("paint").ariaPressed = String(isPainting);
    find("palette").hidden = !isPainting;
    find("help").hidden = isPainting;
  }
}
