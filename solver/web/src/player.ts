// Plays a solution back, with h beside the moves that are left.

import { find, make } from "./dom.js";
import type { Frame, Stage } from "./protocol.js";

/** The time for each move, in milliseconds. */
const PACE = 450;

export class Player {
  /** The start, and the state after each move. */
  frames: Frame[] = [];
  private estimates: (number | null)[] = [];
  private chips: HTMLButtonElement[] = [];
  private at = 0;
  private timer?: number;

  constructor(private readonly onShow: (frame: Frame) => void) {
    find("first").onclick = () => this.jump(0);
    find("back").onclick = () => this.jump(this.at - 1);
    find("forward").onclick = () => this.jump(this.at + 1);
    find("last").onclick = () => this.jump(this.frames.length - 1);
    find("play").onclick = () => (this.timer === undefined ? this.play() : this.pause());
    this.clear();
  }

  clear(): void {
    this.pause();
    [this.frames, this.at] = [[], 0];
    find("player").hidden = find("transport").hidden = true;
  }

  /** One who is following another solution is not torn away from it, but offered this one. */
  offer(frames: Frame[], stages: Stage[], onLoad: () => void): void {
    const load = (): void => {
      this.load(frames, stages);
      onLoad();
    };
    find("shorter").onclick = load;
    if (this.at === 0) load();
    else find("shorter").hidden = false;
  }

  private load(frames: Frame[], stages: Stage[]): void {
    this.frames = frames;
    find("shorter").hidden = true;
    find("slices").hidden = stages.length === 0;
    this.chips = frames
      .slice(1)
      .map(({ move }, place) =>
        make("button", { type: "button", onclick: () => this.jump(place + 1) }, move),
      );
    const rest = [...this.chips];
    const row = (count: number): HTMLElement =>
      make("div", { className: "chips" }, ...rest.splice(0, count));
    const part = ({ name, goal, steps, words }: Stage): HTMLElement =>
      make(
        "li",
        {},
        make("b", {}, name),
        `: ${goal}`,
        make("ul", {}, ...steps.map((step) => make("li", {}, step))),
        words ? row(words) : "Already done.",
      );
    find("solution").replaceChildren(
      stages.length ? make("ol", { className: "stages" }, ...stages.map(part)) : row(rest.length),
    );
    find("player").hidden = find("transport").hidden = false;
    this.at = 0;
    this.estimate(frames, [], "");
    this.jump(0);
  }

  /** Shows h for each of the frames, if they are still those that are played. A stand-in replaces no other. */
  estimate(frames: Frame[], values: (number | null)[], spec: string, isStandIn = false): void {
    if (frames !== this.frames || (isStandIn && this.estimates.length > 0)) return;
    this.estimates = values;
    find("h-name").textContent = spec && `by ${spec}`;
    const most = Math.max(1, this.left(0));
    const column = (_: Frame, place: number): HTMLElement => {
      const bar = make("span", { onclick: () => this.jump(place) });
      bar.style.setProperty("--left", String(this.left(place) / most));
      bar.style.setProperty("--h", String((values[place] ?? 0) / most));
      return bar;
    };
    find("descent").replaceChildren(...frames.map(column));
    this.mark();
  }

  private left(place: number): number {
    return (this.frames.at(-1)?.length ?? 0) - (this.frames[place]?.length ?? 0);
  }

  private jump(to: number): void {
    this.pause();
    this.go(to);
  }

  private go(to: number): void {
    const frame = this.frames[to];
    if (!frame) return;
    this.at = to;
    this.onShow(frame);
    this.mark();
  }

  private mark(): void {
    this.chips.forEach((chip, place) => (chip.ariaCurrent = place + 1 === this.at ? "step" : null));
    [...find("descent").children].forEach((bar, place) =>
      bar.classList.toggle("current", place === this.at),
    );
    find("now").textContent = this.frames[this.at]?.move || "start";
    const [list, chip] = [find("solution"), this.chips[this.at - 1]];
    list.scrollTop = chip ? chip.offsetTop - list.clientHeight / 2 : 0;
    find("left").textContent = String(this.left(this.at));
    find("h").textContent = String(this.estimates[this.at] ?? "…");
  }

  private play(): void {
    const step = (): void => {
      this.go((this.at + 1) % this.frames.length);
      if (this.at === this.frames.length - 1) this.pause();
    };
    find("play").textContent = "Pause";
    this.timer = setInterval(step, PACE);
    step();
  }

  private pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    find("play").textContent = "Play";
  }
}
