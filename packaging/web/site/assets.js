// The large files that are fetched from the site only when they are needed. src/platform/browser/assets.rs declares
// these functions.

import { wake } from "./page.js";

// After a failure, a file is asked for again only after this many milliseconds.
const REST_AFTER_FAILURE = 5000;

const requests = new Map();
const arrived = new Set();

async function download(path) {
  const response = await fetch(new URL(`assets/${path}`, import.meta.url));
  if (!response.ok) {
    throw new Error(`the site answered with error ${response.status}`);
  }
  const bytes = new Uint8Array(await response.arrayBuffer());
  arrived.add(path);
  wake();
  return bytes;
}

export function fetchAsset(path) {
  if (!requests.has(path)) {
    requests.set(path, download(path));
    requests.get(path).catch(() => setTimeout(() => requests.delete(path), REST_AFTER_FAILURE));
  }
  return requests.get(path);
}

export function hasArrived(path) {
  fetchAsset(path);
  return arrived.has(path);
}
