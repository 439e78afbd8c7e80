// The page round the canvas: its messages, its events, the clipboard, and when frames are drawn.
// src/platform/browser/page.rs declares the functions that Shoal calls.

import { addFiles, hasUnstoredFiles } from "./files.js";
import { listenToKeyboard } from "./keyboard.js";

export { wantKeyboard } from "./keyboard.js";

export const canvas = document.querySelector("canvas");
const cover = document.querySelector("#cover");
const notice = document.querySelector("#notice");

// A longer timer would overflow, and end at once.
const LONGEST_REST = 2 ** 30;

// The machine.

let adapter;

export function noteAdapter(info) {
  adapter = info.description || `${info.vendor} ${info.architecture}`.trim() || "The browser's GPU";
}

export const adapterName = () => adapter;
export const memoryInGibibytes = () => navigator.deviceMemory;
export const browserName = () => navigator.userAgent;
export const siteAddress = () => location.origin + location.pathname;
export const link = () => (location.hash ? location.href : "");

// Messages.

let hasStopped = false;

export function showProgress(bytes) {
  const bar = cover.querySelector("progress");
  const megabytes = (count) => (count / 1e6).toFixed(1);
  bar.value = bytes;
  cover.querySelector("#loading p").textContent =
    bytes < bar.max ? `Downloading: ${megabytes(bytes)} of ${megabytes(bar.max)} MB` : "Starting…";
}

export function showCanvas() {
  if (!cover.hidden && !hasStopped) {
    cover.hidden = true;
    canvas.focus();
  }
}

// Only the first reason is shown, since any later one follows from it.
function stop(section, reason) {
  if (!hasStopped) {
    hasStopped = true;
    cover.querySelectorAll("section").forEach((each) => (each.hidden = each.id !== section));
    cover.querySelector(`#${section} p`).textContent = reason;
    cover.hidden = false;
  }
}

export const showUnsupported = (reason) => stop("unsupported", reason);
export const showFailure = (reason) => stop("failure", reason.charAt(0).toUpperCase() + reason.slice(1));

export function setTitle(title) {
  document.title = title;
}

// `text` is offered for copying by hand. The promise settles when the button has been clicked.
export function showNotice(words, { text = "", button = "Close" } = {}) {
  notice.querySelector("button").textContent = button;
  notice.querySelector("p").textContent = words;
  Object.assign(notice.querySelector("textarea"), { value: text, hidden: !text });
  notice.hidden = false;
  notice.querySelector("textarea").select();
  return new Promise((resolve) => notice.querySelector("button").addEventListener("click", resolve, { once: true }));
}

notice.querySelector("button").onclick = () => {
  notice.hidden = true;
  canvas.focus();
};
document.querySelector("#reload").onclick = () => location.reload();
document.querySelector("#start-afresh").onclick = () => location.assign(siteAddress());

// Leaving.

let hasUnkeptWork = false;

export function warnBeforeLeaving(has) {
  hasUnkeptWork = has;
}

addEventListener("beforeunload", (event) => !hasStopped && (hasUnkeptWork || hasUnstoredFiles()) && event.preventDefault());

// The clipboard.

export function copyText(text) {
  navigator.clipboard.writeText(text).catch(() => showNotice("The browser did not let Shoal copy this. Copy it here.", { text }));
}

export function copyPicture(rgba, width, height) {
  const picture = new OffscreenCanvas(width, height);
  picture.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(rgba), width, height), 0, 0);
  navigator.clipboard
    .write([new ClipboardItem({ "image/png": picture.convertToBlob() })])
    .catch(() => showNotice("The browser did not let Shoal copy the picture. Save it instead."));
}

// Frames.

let isWoken = false;
// While Shoal waits for its next frame, this function ends the wait as soon as the display is ready.
let hurry = null;

export const isHidden = () => document.hidden;
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function wake() {
  isWoken = true;
  hurry?.();
}

export function nextFrame(milliseconds) {
  return new Promise((resolve) => {
    let timer, request;
    const begin = () => {
      clearTimeout(timer);
      cancelAnimationFrame(request);
      hurry = null;
      isWoken = false;
      if (!hasStopped) resolve();
    };
    // A hidden page gets no animation frames.
    hurry = () => (document.hidden ? begin() : (request ??= requestAnimationFrame(begin)));
    if ((isWoken || milliseconds === 0) && !document.hidden) {
      hurry();
    } else {
      timer = setTimeout(hurry, Math.min(milliseconds, LONGEST_REST));
    }
  });
}

// Events. `PageEvent` in src/window/browser/mod.rs lists them.

const events = [];

function send(event) {
  events.push(event);
  wake();
}

// Each frame begins with this.
export function takeEvents() {
  owedControls.push(...awaitingControls.splice(0));
  return JSON.stringify(events.splice(0), (_, value) => value?.toWellFormed?.() ?? value);
}

export function listen() {
  listenToKeyboard(canvas, send);
  document.addEventListener("visibilitychange", wake);
  addEventListener("hashchange", () => link() && send({ link: link() }));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    send({ dropped: addFiles(event.dataTransfer.files) });
  });
  // Shoal's other threads report their faults in this way.
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason instanceof WebAssembly.RuntimeError) showFailure(`${reason.message}. It may have run out of memory`);
  });
}

// A canvas has no elements for a script to find. So `await shoalControls()` lists the controls of the next frame.

// A frame that is already under way has not seen the latest input, so it answers only those who asked before it began.
const awaitingControls = [];
const owedControls = [];

window.shoalControls = () =>
  new Promise((resolve) => {
    awaitingControls.push(resolve);
    send("describe");
  });

export function describeControls(json) {
  owedControls.splice(0).forEach((resolve) => resolve(JSON.parse(json)));
}
