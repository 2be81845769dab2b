import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, test } from "node:test";

import { start } from "./browser.js";

const BOARD = "321313212323121332211321";
const RANDOM_CUBE = "LDDFURBDUFDLURURFRRFLRFRRDFFLDBDUFBDBLURLFLLUBBULBBBUD";

const site = await start();
let page;
after(site.close);
afterEach(async () => {
  const { faults } = page;
  await page.context().close();
  assert.deepEqual(faults, []);
});

/** Waits until an element is on show with some text. */
function shows(selector, text) {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

function holds(state) {
  return page.waitForFunction(
    (state) => new URLSearchParams(location.hash.slice(1)).get("state") === state,
    state,
  );
}

function press(name) {
  return page.locator("main, #progress").getByRole("button", { name, exact: true }).first().click();
}

test("a link's board is solved, and played back with h", async () => {
  page = await site.visit({ state: BOARD });
  await press("Solve");
  await shows("#verdict", "10 moves proved shortest");
  assert.equal(await page.textContent("#solution"), "CDEFDHBBHF");
  await press("One move on");
  await shows("#left", /^9$/);
  await shows("#h", /^9$/);
  await press("Play");
  await shows("#solved", "Solved");
});

test("tiles move by mouse, touch and keys, and the address follows", async () => {
  page = await site.visit({ puzzle: "8-puzzle", state: "123456780" }, { hasTouch: true });
  await page.click('#board button:text-is("7")');
  await holds("1 2 3 4 5 6 0 7 8");
  await page.tap('#board button:text-is("4")');
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("u");
  await holds("1 0 3 5 2 6 4 7 8");
  await page.reload();
  await press("Solve");
  await shows("#verdict", "5 moves proved shortest");
});

test("a paste is read as the command line reads it, and a bad one gets the library's message", async () => {
  page = await site.visit({ puzzle: "8-puzzle" });
  await page.fill("#text", 'name,board\r\nfirst,"[[4,1,3],[7,2,6],[0,5,8]]"\r\nsecond,123456780');
  await holds("4 1 3 7 2 6 0 5 8");
  await shows("#notes", "only this first instance");
  await page.fill("#text", "1 1 3 4 5 6 7 8 0");
  await shows("#fault", "tile 1 appears more than once");
  await press("Solve");
  await shows("#solve-fault", "no state to solve");
  await page.fill("#text", "2 1 3 4 5 6 7 8 0");
  await shows("#fault", "wrong parity");
});

test("text from a link stays text", async () => {
  const markup = "<img id=planted src=x>";
  page = await site.visit({ puzzle: "cube", state: markup });
  await shows("#fault", /./);
  assert.equal(await page.inputValue("#text"), markup);
  await page.evaluate(
    (markup) => (location.hash = new URLSearchParams({ puzzle: markup })),
    markup,
  );
  await shows("#notice", "the page has the Rotation Game");
  assert.equal(await page.locator("#planted").count(), 0);
  await page.selectOption("#puzzle", "15-puzzle");
  await shows("#board", "15");
});

test("a hard cube shows its bounds, can be stopped, and can be learned", async () => {
  page = await site.visit({ puzzle: "cube", state: RANDOM_CUBE });
  await press("Solve");
  await shows("#verdict", /^(1[89]|2[012]) moves so far; at least \d+ are needed. Still searching/);
  await press("Stop");
  await shows("#verdict", /are needed$/);
  await press("To the end");
  await shows("#solved", "Solved");
  await page.selectOption("#method", "corners-first");
  await press("Solve");
  await page.locator(".stages > li:nth-child(8)").waitFor();
  assert.equal(
    parseInt(await page.textContent("#verdict")),
    Number(await page.textContent("#left")),
  );
  await press("To the end");
  await shows("#solved", "Solved");
});

test("a cube is painted", async () => {
  page = await site.visit({ puzzle: "cube", state: "R R'" });
  await press("Paint");
  // The top layer's rim as it is after U: each side shows the colour of the one to its right.
  for (const [side, colour] of [..."FRBL"].entries()) {
    await page.locator("#brushes").getByLabel(colour).check();
    for (const column of [1, 2, 3])
      await page.click(`#board [aria-label$="row 4, column ${3 * side + column}"]`);
    if (side > 0) continue;
    await shows("#fault", "nine facelets of each colour");
    // A painting that is not yet a cube outlasts a slip.
    for (const button of ["U2", "Paint", "Paint"]) await press(button);
  }
  await press("Solve");
  await shows("#solution", /^U'$/);
});

test("a pattern is measured, built, kept, compared and removed", async () => {
  page = await site.visit({ puzzle: "15-puzzle", tab: "generate" });
  for (const tile of [3, 1, 2]) await page.click(`#pattern button:text-is("${tile}")`);
  await shows("#size", "3.3 KiB");
  await press("Build");
  await shows("#built", "3,360 entries");
  const counts = await page.locator("#levels td:not(.bar)").allTextContents();
  assert.equal(
    counts.reduce((sum, count) => sum + Number(count), 0),
    3360,
  );
  await shows("#shelf li", "3.3 KiB");

  await page.reload();
  await page.click("#to-compare");
  await page.fill("#count", "3");
  await page.fill("#depth", "8");
  await page.getByLabel("A*", { exact: true }).check();
  await press("Compare");
  await shows("#table tr", /pdb\(1,2,3\)A\*.*3\/3/);
  assert.ok(
    await page.$$eval(
      "#plots img",
      async (plots) => (await Promise.all(plots.map((it) => it.decode()))).length > 3,
    ),
  );
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#csv")]);
  assert.match(
    await readFile(await download.path(), "utf8"),
    /^heuristic,bytes,mean_h,.*\n"pdb\(1,2,3\)",3360,/s,
  );

  await page.click("#to-generate");
  await page.locator("#shelf li", { hasText: "3.3 KiB" }).getByRole("button").click();
  await page.locator("#shelf li", { hasText: "3.3 KiB" }).waitFor({ state: "detached" });
});

test("a damaged table is found out, and built again", async () => {
  page = await site.visit({ state: BOARD });
  await press("Solve");
  await page.locator("#shelf li").waitFor({ state: "attached" });
  await page.evaluate(async () => {
    const storage = await import("./storage.js");
    const [table] = await storage.list();
    const bytes = await storage.read(table.key);
    bytes[100_000] ^= 1;
    await storage.keep(table, bytes);
  });
  await page.reload();
  await press("Solve");
  await shows("#notice", "was damaged");
  await shows("#solution", "CDEFDHBBHF");
});

test("it works at a phone's width, by keyboard alone", async () => {
  page = await site.visit(
    { puzzle: "cube", state: "R R'" },
    { viewport: { width: 320, height: 640 } },
  );
  async function tabTo(selector) {
    for (
      let presses = 0;
      !(await page.evaluate((it) => document.activeElement.matches(it), selector));
      presses++
    ) {
      assert.ok(presses < 80, selector);
      await page.keyboard.press("Tab");
    }
  }
  async function enter(selector) {
    await tabTo(selector);
    await page.keyboard.press("Enter");
  }
  const fits = async () =>
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await shows("#solved", "Solved");
  await tabTo("#board");
  await page.keyboard.press("Shift+F");
  await enter("#solve-form button");
  await shows("#solution", /^F$/);
  await fits();
  await enter("#to-generate");
  await enter("#pattern button");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await shows("#size", "This takes");
  assert.equal(await page.inputValue("#spec"), "pdb(UB,ULB)");
  await enter("#build");
  await shows("#built", "576 entries");
  await fits();
  await enter("#to-compare");
  await tabTo("#depth");
  await page.keyboard.type("2\n");
  await shows("#table", "pdb(UB,ULB)");
  await fits();
});
