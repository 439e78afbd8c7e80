// Drives the built site in Chromium. `scripts/web --test` runs this, and leaves a screenshot of each test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { PATIENCE, Visit, centreOf, difference, serve, until } from "./browser.js";

const SMALL_FLOCK = "#scene=classic&count=300";
// The map opens on the middle of the dam.
const DAM = "#scene=dam&quality=low&view.show=speed&camera.map=[722,781,4]";
const fixture = (name) => fileURLToPath(new URL(`../../../tests/fixtures/${name}`, import.meta.url));
const terrain = (name) => fixture(`terrain/${name}`);

const site = await serve();
// The tests share one browser, which keeps the shaders that it has compiled.
const visit = await Visit.begin(site);
const { page } = visit;
after(() => visit.end());

function scenario(name, steps) {
  test(name, async () => {
    try {
      await steps();
    } finally {
      await visit.screenshot(name.replace(/\W+/g, "-"));
    }
    assert.deepEqual(visit.faults.splice(0), []);
  });
}

// The first number in the label that is under this one.
const reading = async (label) => parseFloat((await visit.beside(label, "Label")).name.replaceAll(",", ""));
const keysOf = (link) => new URLSearchParams(new URL(link).hash.slice(1));
const sceneIn = (link) => inflateSync(Buffer.from(keysOf(link).get("packed-scene"), "base64url")).toString();
const unzip = (archive, name) => execFileSync("unzip", ["-p", archive, name], { encoding: "utf8" });
const untilTitled = (name) => until(name, async () => (await visit.controls()) && (await page.title()).startsWith(name));

async function openPaused(link) {
  await visit.open(link);
  await visit.press("Space");
  await visit.find("Play");
}

// Lets the scene play on until its picture differs from `start`. Only paused pictures are compared, since a card that is shown
// during play, or a lower resolution, is no movement.
function pauseOnceChangedFrom(start) {
  return until("the picture to change", async () => {
    await visit.press("Space");
    await visit.find("Play");
    return difference(start, await visit.picture()) > 0.01 || visit.press("Space");
  });
}

async function setNumber(label, number) {
  await visit.fill(await visit.beside(label, "SpinButton"), `${number}\n`);
}

scenario("the first download is small and shows its progress", async () => {
  await visit.open(SMALL_FLOCK);
  const bytes = [...site.sent.values()].reduce((sum, size) => sum + size);
  assert.ok(bytes <= 8e6, `${bytes} bytes`);
  assert.ok(await page.$eval("progress", (bar) => bar.value === bar.max && bar.max > 1e6));

  await visit.press("Space");
  await visit.click("Scenes and lessons");
  await until("the gallery's pictures", () => [...site.sent.keys()].some((name) => name.endsWith("gallery/classic.png")));
  await visit.find("The classic model", { role: "Button" });
});

for (const [simulation, link] of Object.entries({
  flock: "#scene=classic",
  water: "#scene=water&quality=low",
  coast: "#scene=coast&quality=low",
  tunnel: "#scene=lattice&quality=low",
})) {
  scenario(`the ${simulation} moves`, async () => {
    await openPaused(link);
    const [start, time] = [await visit.picture(), await reading("Time")];
    await visit.press("Space");
    await until("the clock", async () => (await reading("Time")) > time);
    await pauseOnceChangedFrom(start);
  });
}

// The picture shows the water's speed, which is zero everywhere for as long as the dam holds.
async function seeTheWaterEscape() {
  const [still, time] = [await visit.picture(), await reading("Time")];
  await visit.press("Space");
  await until("three seconds of the flood", async () => (await reading("Time")) > time + 3);
  await visit.press("Space");
  await until("moving water", async () => difference(still, await visit.picture()) > 0.003);
}

scenario("a pointer breaks the dam and a link passes that on", async () => {
  await openPaused(DAM);
  await visit.click("Break", "Picture");
  await visit.find("Undo");
  const link = await visit.copyLink();
  assert.match(sceneIn(link), /^\[\[shape\]\]/m);

  await openPaused(link);
  await seeTheWaterEscape();
  assert.equal(sceneIn(await visit.copyLink()), sceneIn(link));
});

scenario("a finger breaks the dam", async () => {
  await openPaused(DAM);
  await visit.tap("Break", "Picture", "Look");
  await visit.find("Undo");
  await seeTheWaterEscape();
});

scenario("fingers orbit, pinch, move a slider and type", async () => {
  await openPaused(`${SMALL_FLOCK}&camera.zoom=1`);
  const { x, y } = centreOf(await visit.find("Picture"));
  const keys = async () => keysOf(await visit.copyLink(visit.tap));
  await visit.touch([{ x, y }], [{ x: x + 40, y }], [{ x: x + 80, y }]);
  const turned = await keys();
  assert.ok(turned.has("camera.yaw"), `${turned}`);

  // With a tool in hand, two fingers still only move the camera.
  await visit.tap("Obstacle");
  const apart = (gap) => [{ x: x - gap, y }, { x: x + gap, y }];
  // egui begins a gesture one frame after the fingers are down.
  await visit.touch(apart(50), apart(50.1), apart(75), apart(100));
  const pinched = await keys();
  assert.equal(pinched.get("scene"), "classic", "nothing was placed");
  assert.equal(pinched.get("camera.yaw"), turned.get("camera.yaw"));
  assert.ok(Math.abs(pinched.get("camera.zoom") / turned.get("camera.zoom") - 2) < 0.1, `${turned} and then ${pinched}`);

  const slider = centreOf(await visit.beside("Cohesion", "Slider"));
  await visit.touch([slider], [{ ...slider, x: slider.x + 30 }], [{ ...slider, x: slider.x + 60 }]);
  assert.ok((await keys()).get("cohesion.weight") > 0.01);

  // A screen's keyboard sends text without keys.
  await visit.touch([centreOf(await visit.beside("Boids", "SpinButton"))]);
  await until("the screen's keyboard", () => page.evaluate(() => document.activeElement.id === "keyboard"));
  await page.keyboard.insertText("1239");
  for (const key of ["Backspace", "Enter"]) await visit.press(key);
  assert.equal((await keys()).get("count"), "123");
});

scenario("a link opens a lesson and cannot name a file", async () => {
  await visit.load("#scene=water&terrain.file=/settings/preferences.toml");
  assert.match(await page.locator("#failure p").filter({ hasText: "link" }).innerText(), /names the file preferences.toml/);
  await openPaused(SMALL_FLOCK);
  await page.evaluate(() => (location.hash = "scene=three-rules"));
  await visit.find("Progress of the lesson");
  assert.equal(await visit.copyLink(), `${site.address}#scene=three-rules`);
});

scenario("a GeoTIFF opens by the picker and by dropping", async () => {
  await openPaused(SMALL_FLOCK);
  await visit.pick([terrain("zstd.tif")], () => visit.click("File", "Open…"));
  await visit.click("Start");
  await untilTitled("zstd.tif");
  await visit.press("Space");
  const scene = readFileSync(await visit.download(() => visit.press("Control+s")), "utf8");
  assert.match(scene, /^file = "\.\/zstd\.tif"$/m);

  // This TIFF is placed by the world file that comes with it.
  await visit.drop([terrain("tfw.tfw"), terrain("tfw.tif")]);
  await visit.click("Start");
  await untilTitled("tfw.tif");
  await visit.press("Space");
  const fields = await visit.download(() => visit.click("File", "Export fields"));
  assert.match(unzip(fields, "depth.npy"), /NUMPY/);
  const snapshot = await visit.download(() => visit.click("File", "Save snapshot…"));
  await visit.drop([snapshot]);
  await untilTitled("tfw.shoal");
  await visit.press("Space");
});

scenario("the picker asks for another click if the first has expired", async () => {
  await openPaused(SMALL_FLOCK);
  await page.evaluate(() => Object.defineProperty(navigator.userActivation, "isActive", { value: false }));
  writeFileSync(join(visit.folder, "late.toml"), 'simulation = "boids"\ncount = 66\n');
  await visit.pick([join(visit.folder, "late.toml")], async () => {
    await visit.click("File", "Open…");
    await page.getByText("one more click").waitFor();
  });
  await visit.find("66", { role: "SpinButton" });
});

scenario("a terrain, its photograph and its buildings are dropped together", async () => {
  await openPaused(SMALL_FLOCK);
  await visit.drop([terrain("alpha.tif"), ...["plain.jpg", "plain.jgw", "houses.geojson"].map((name) => fixture(`town/${name}`))]);
  await visit.click("Start");
  await untilTitled("alpha.tif");
  await visit.press("Space");
  const scene = readFileSync(await visit.download(() => visit.press("Control+s")), "utf8");
  for (const name of ["alpha.tif", "plain.jpg", "houses.geojson"]) assert.ok(scene.includes(`"./${name}"`), scene);
  await visit.find("Buildings flooded");
});

scenario("an ocean fetches its relief when it is opened", async () => {
  const isFetched = () => [...site.sent.keys()].some((name) => name.endsWith("ocean/pacific.tif"));
  assert.ok(!isFetched());
  await openPaused("#scene=pacific&quality=low");
  assert.ok(isFetched());
  assert.match((await visit.beside("Volume", "Label")).name, /^7\.\d+×10¹⁷ m³$/);
});

scenario("a lesson opens when it is dropped with the scene that it names", async () => {
  const files = {
    "flock.toml": 'simulation = "boids"\ncount = 77\n',
    "lesson.toml": 'format = 1\ntitle = "Mine"\n[[step]]\nscene = "flock.toml"\nsay = "Look."\n',
  };
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(visit.folder, name), text));
  await openPaused(SMALL_FLOCK);
  await visit.drop(Object.keys(files).map((name) => join(visit.folder, name)));
  await visit.find("Progress of the lesson");
});

scenario("a student's answers are not lost by a reload", async () => {
  await visit.open("#scene=three-rules");
  await visit.click("My answers");
  await visit.fill(await visit.beside("My prediction", "MultilineTextInput"), "They <scatter>");
  await until("the answer to be stored", () => visit.hasStored("They &lt;scatter&gt;"));
  assert.ok(await visit.warnsBeforeLeaving());
  const report = await visit.download(() => page.reload());
  assert.match(readFileSync(report, "utf8"), /They &lt;scatter&gt;/);
  await visit.find(/Your answers from the last visit/);
  await until("nothing left to store", async () => !(await visit.warnsBeforeLeaving()));
});

scenario("a sweep runs and its results are downloaded", async () => {
  await openPaused(SMALL_FLOCK);
  await visit.click("Lab", "Add a parameter", /: Boids$/);
  await visit.fill(await visit.beside("Boids", "MultilineTextInput"), "100, 200");
  await setNumber("Timed steps", 5);
  await setNumber("Time for a point", PATIENCE / 1000);
  const archive = await visit.download(() => visit.click("Run the sweep"));
  const rows = unzip(archive, "results.csv").trim().split(/\r?\n/).map((row) => row.split(","));
  const column = (name) => rows.slice(1).map((row) => Number(row[rows[0].indexOf(name)]));
  assert.deepEqual(column("count"), [100, 200]);
  assert.ok(column("ms_per_step").every((time) => time > 0), rows.join("\n"));
  await visit.find("Chart");
});

scenario("a picture, a video and a GIF are downloaded", async () => {
  await openPaused(SMALL_FLOCK);
  await visit.click("Capture options");
  await visit.fill(await visit.beside("Size", "TextInput"), "320x180");
  await visit.click("Offline");
  await setNumber("Frames a second", 10);
  await setNumber("Length", 1);
  await visit.click("Capture options");
  const picture = PNG.sync.read(readFileSync(await visit.download(() => visit.click("Screenshot"))));
  assert.deepEqual([picture.width, picture.height], [320, 180]);

  for (const [format, codec] of [["MP4", "h264"], ["GIF", "gif"]]) {
    await visit.click("Capture options", format, "Capture options");
    const video = await visit.download(() => visit.click("Record"));
    const entries = ["-count_frames", "-show_entries", "stream=codec_name,width,height,nb_read_frames", "-of", "csv=p=0"];
    assert.equal(execFileSync("ffprobe", ["-v", "error", ...entries, video], { encoding: "utf8" }).trim(), `${codec},320,180,10`);
    // The video shows the same sky as the picture.
    const frame = execFileSync("ffmpeg", ["-v", "error", "-i", video, "-frames:v", "1", "-pix_fmt", "rgba", "-f", "rawvideo", "-"]);
    const share = difference(picture, { data: frame });
    assert.ok(share < 0.3, `${share} of the ${format}'s first frame differs from the picture`);
  }
});

scenario("the workshop names a mistake and runs an answer", async () => {
  const pasteAndRun = async (text) => {
    await visit.clickAt(centreOf(await visit.find(/./, { role: "MultilineTextInput" })));
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    for (const key of ["Control+a", "Control+v", "Control+Enter"]) await visit.press(key);
  };
  await openPaused(SMALL_FLOCK);
  await visit.click("Kernels", "Open Cell keys");
  await visit.find(/still the skeleton/);
  await visit.press("Space");
  await pasteAndRun("fn broken(");
  await visit.find(/does not compile/);
  await pasteAndRun(readFileSync(new URL("../../../shaders/course/answers/2_cell_keys.wgsl", import.meta.url), "utf8"));
  await visit.find("Agrees with the reference");

  // Another tab adds a line to the answer, and this tab's editor shows it.
  const otherTab = await visit.context.newPage();
  const store = [...site.sent.keys()].find((name) => name.endsWith("files.js"));
  await otherTab.goto(`${site.address}install.txt`);
  await otherTab.evaluate(async (store) => {
    const files = await import(store);
    const path = "/saved/Shoal/kernels/course/2_cell_keys.wgsl";
    await files.openFiles();
    files.writeFile(path, new Uint8Array([...files.find(path).content, ...new TextEncoder().encode("// From afar\n")]));
  }, site.address + store);
  await otherTab.close();
  await until("the other tab's line", async () => (await visit.controls()).some(({ value }) => value?.includes("From afar")));
});

scenario("preferences and unsaved work survive a reload", async () => {
  await openPaused("#scene=classic&count=200");
  await visit.click("View", "Light theme");
  await visit.press("Escape");
  await setNumber("Boids", 345);
  await visit.find(/ \*$/);
  await until("the change to be stored", async () => !(await visit.warnsBeforeLeaving()));
  await page.reload();
  await visit.find("Picture");
  await visit.press("Space");
  await visit.find("Play");
  await visit.click("Restore");
  await visit.find("345", { role: "SpinButton" });
  const corner = PNG.sync.read(await page.screenshot({ clip: { x: 1, y: 1, width: 1, height: 1 } }));
  assert.ok(corner.data[0] > 200, "the theme is light");
  await visit.press("Space");
  await visit.click("View", "Light theme");
});

scenario("a lost device is survived", async () => {
  await openPaused(SMALL_FLOCK);
  await setNumber("Boids", 234);
  await visit.find(/ \*$/);
  await visit.loseDevice();
  await visit.find(/The graphics device was lost/);
  await visit.find("234", { role: "SpinButton" });
  const start = await visit.picture();
  await visit.press("Space");
  await pauseOnceChangedFrom(start);
});

scenario("the self-check agrees with the twins", async () => {
  await openPaused(SMALL_FLOCK);
  await visit.click("View", "Check the graphics adapter…");
  await visit.find("Copy the report", { patience: 12 * PATIENCE });
  await visit.click("Copy the report");
  const report = await page.evaluate(() => navigator.clipboard.readText());
  writeFileSync(join(process.env.SHOAL_SCREENSHOTS, "check.txt"), report);
  assert.ok((await visit.controls()).some(({ name }) => name?.startsWith("The check has passed")), report);
});

// This comes last, since it takes WebGPU away for good.
scenario("a browser without WebGPU is offered the desktop app", async () => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  site.sent.clear();
  await visit.load();
  assert.ok(await page.getByRole("link", { name: "Get the desktop app" }).getAttribute("href"));
  assert.match(await page.getByRole("alert").innerText(), /needs WebGPU/);
  assert.ok(![...site.sent.keys()].some((name) => name.includes("wasm")));
});
