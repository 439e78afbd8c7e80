// Serves the built site, and uses it in Chromium as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const { SHOAL_SITE_FOLDER, SHOAL_SCREENSHOTS, SHOAL_CHROMIUM = "chromium" } = process.env;
// Nothing is timed. This limit only ends a test that is stuck, so it allows for a slow and busy machine with no GPU.
export const PATIENCE = 300_000;
// The site is served from a folder, as it is by most hosts.
const FOLDER = "/shoal/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png", ".txt": "text/plain" };

const SOFTWARE_GPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];
// The watchdog would end a GPU process that is merely slow.
const QUIET = ["--disable-gpu-watchdog", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

// A plain file host, which compresses nothing and notes the size of each file that it sends.
export async function serve() {
  const sent = new Map();
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.slice(FOLDER.length) || "index.html";
    try {
      const bytes = readFileSync(join(SHOAL_SITE_FOLDER, name));
      sent.set(name, bytes.length);
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { address: `http://127.0.0.1:${server.address().port}${FOLDER}`, sent };
}

// Returns the first value of `look` that is truthy.
export async function until(what, look, patience = PATIENCE) {
  // Each look costs a frame, which holds up the work that is awaited. So the looks become rarer.
  for (const began = Date.now(); Date.now() < began + patience; await sleep(Math.min((Date.now() - began) / 2, 15_000))) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`waited in vain for ${what}`);
}

// The share of the pixels in which two pictures clearly differ.
export function difference(one, other) {
  let count = 0;
  for (let at = 0; at < one.data.length; at += 4) {
    count += [0, 1, 2].some((channel) => Math.abs(one.data[at + channel] - other.data[at + channel]) > 8);
  }
  return count / (one.width * one.height);
}

export const centreOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

// One visit to the site, in a browser of its own with nothing stored.
export class Visit {
  // Scripts' errors, and requests to other hosts.
  faults = [];

  static async begin(site) {
    const visit = new Visit();
    const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', SHOAL_CHROMIUM], { encoding: "utf8" }).trim();
    visit.site = site;
    visit.folder = mkdtempSync(join(tmpdir(), "shoal-web-"));
    visit.context = await chromium.launchPersistentContext(join(visit.folder, "profile"), {
      executablePath,
      args: [...SOFTWARE_GPU, ...QUIET],
      viewport: { width: 1100, height: 640 },
      hasTouch: true,
      permissions: ["clipboard-read", "clipboard-write"],
      timeout: PATIENCE,
    });
    visit.context.setDefaultTimeout(PATIENCE);
    visit.context.on("weberror", (error) => visit.faults.push(error.error().stack));
    visit.context.on("console", (message) => /Content Security Policy/.test(message.text()) && visit.faults.push(message.text()));
    visit.context.on("request", (request) => {
      if (!request.url().replace(/^blob:/, "").startsWith(new URL(site.address).origin)) visit.faults.push(request.url());
    });
    [visit.page] = visit.context.pages();
    return visit;
  }

  async end() {
    await this.context.close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async load(link = "") {
    await this.page.goto("about:blank");
    await this.page.goto(new URL(link, this.site.address).href);
  }

  // Loads the page afresh, and waits for its scene.
  async open(link) {
    await this.load(link);
    await this.find("Picture");
  }

  // The controls of the next frame. It is an error if Shoal has stopped.
  async controls() {
    const next = async (patience) => {
      for (const end = Date.now() + patience; Date.now() < end; ) {
        const stopped = document.querySelector("#failure:not([hidden]) p, #unsupported:not([hidden]) p");
        if (stopped) throw new Error(stopped.textContent);
        const controls = await Promise.race([window.shoalControls?.(), new Promise((resolve) => setTimeout(resolve, 500))]);
        if (controls) return controls;
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
      throw new Error("no frame was drawn");
    };
    return this.page.evaluate(next, PATIENCE);
  }

  // Waits for a control whose name is this text or matches this pattern, and for it to stand still.
  async find(name, { role, patience } = {}) {
    const isNamed = (control) => (name.test ? name.test(control.name ?? "") : control.name === name);
    const isWanted = (control) => isNamed(control) && control.isEnabled && (!role || control.role === role);
    const look = async () => {
      const first = (await this.controls()).find(isWanted);
      const second = first && (await this.controls()).find(isWanted);
      return second && second.x === first.x && second.y === first.y && second;
    };
    return until(`the control ${name}`, look, patience);
  }

  // The control of this role that is nearest to a label, to its right or under it.
  async beside(label, role) {
    const { x, y } = await this.find(label, { role: "Label" });
    const distance = (control) => Math.abs(control.x - x) + 10 * Math.abs(control.y - y);
    const others = (await this.controls()).filter((control) => control.role === role && control.name !== label);
    return others.filter((control) => control.x >= x && control.y > y - 10).sort((a, b) => distance(a) - distance(b))[0];
  }

  // Replaces the text of a field, or the number in a box.
  async fill(control, text) {
    await this.clickAt(centreOf(control));
    await this.press("Control+a");
    await this.page.keyboard.type(text);
    await this.controls();
  }

  // egui must see the pointer arrive in an earlier frame than its click.
  async clickAt({ x, y }) {
    await this.page.mouse.move(x, y);
    await this.controls();
    await this.page.mouse.click(x, y);
    await this.controls();
  }

  async click(...names) {
    for (const name of names) await this.clickAt(centreOf(await this.find(name)));
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.controls();
  }

  // Puts fingers down at the first list of points, moves them through the others, and lifts them.
  async touch(first, ...later) {
    this.screen ??= await this.context.newCDPSession(this.page);
    const send = (type, points) =>
      this.screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(({ x, y }, id) => ({ x, y, id })) });
    await send("touchStart", first);
    for (const points of later) await this.controls().then(() => send("touchMove", points));
    if (later.length > 0) await this.controls();
    await send("touchEnd", []);
    await this.controls();
  }

  async tap(...names) {
    for (const name of names) await this.touch([centreOf(await this.find(name))]);
  }

  // The pixels of the scene's picture.
  async picture() {
    const { x, y, width, height } = await this.find("Picture");
    return PNG.sync.read(await this.page.screenshot({ clip: { x, y, width, height } }));
  }

  async screenshot(name) {
    mkdirSync(SHOAL_SCREENSHOTS, { recursive: true });
    await this.page.screenshot({ path: join(SHOAL_SCREENSHOTS, `${name}.png`) });
  }

  // Does something that starts a download, and returns the path of the file.
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = join(this.folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  // Does something that opens the file picker, and picks these files.
  async pick(paths, action) {
    let picker;
    this.page.once("filechooser", (opened) => (picker = opened));
    await action();
    // After a slow frame, the page asks for another click.
    const button = this.page.getByRole("button", { name: "Choose files" });
    await until("the file picker", async () => picker ?? ((await button.isVisible()) && button.click()));
    await picker.setFiles(paths);
  }

  async drop(files) {
    this.screen ??= await this.context.newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await this.screen.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
    }
  }

  // Whether the browser would ask before it left the page.
  async warnsBeforeLeaving() {
    await this.controls();
    return this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  // Whether a file with these words has reached the browser's database. This asks Shoal for no frame.
  hasStored(words) {
    return this.page.evaluate(async (words) => {
      const answerTo = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await answerTo(indexedDB.open("shoal"));
      const files = await answerTo(database.transaction("files").objectStore("files").getAll());
      database.close();
      return (await new Blob(files.map(({ content }) => content)).text()).includes(words);
    }, words);
  }

  // Ends this browser's GPU process, as a driver's reset would.
  async loseDevice() {
    const browser = await this.context.browser().newBrowserCDPSession();
    await browser.send("Browser.crashGpuProcess");
  }

  // Chooses Copy link, with `click` or `tap`, and returns what reaches the clipboard.
  async copyLink(choose = this.click) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await choose.call(this, "File", "Copy link");
    return until("a link", () => this.page.evaluate(() => navigator.clipboard.readText()));
  }
}
