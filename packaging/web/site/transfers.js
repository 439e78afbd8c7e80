// Getting files from the user and giving files to them. src/platform/browser/dialogs.rs and file_manager.rs declare
// these functions.

import { addFiles, find } from "./files.js";
import { showNotice } from "./page.js";

// A download or a new tab has this many milliseconds to start reading its file.
const PATIENCE = 60_000;

export async function pickFiles(accept) {
  // A browser shows its picker only within seconds of a click, and a slow frame may have used those up.
  if (!navigator.userActivation.isActive) await showNotice("The browser needs one more click.", { button: "Choose files" });
  return new Promise((resolve) => {
    const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
    picker.onchange = picker.oncancel = () => resolve(addFiles(picker.files));
    // Unlike `click`, this throws if the browser will not show the picker, so Shoal is never left waiting.
    picker.showPicker();
  });
}

function addressOf(path, type) {
  const address = URL.createObjectURL(new Blob([find(path).content], { type }));
  setTimeout(() => URL.revokeObjectURL(address), PATIENCE);
  return address;
}

export function download(path, name) {
  Object.assign(document.createElement("a"), { href: addressOf(path, "application/octet-stream"), download: name }).click();
}

export const showPage = (path) => Boolean(find(path) && open(addressOf(path, "text/html")));
