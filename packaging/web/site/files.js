// Shoal's file system in a browser. src/platform/browser/disk.rs and lock.rs declare the functions that Shoal calls.
//
// Every file is listed in memory, so that finding one needs no wait, and is also stored in IndexedDB, so that it
// outlasts the page. A tab sees what other tabs had stored when it was opened, and their later changes to kernels.

// A file of up to this size is held as bytes. A larger one is a Blob, which the browser may keep on the disk.
const SMALL = 64 << 10;
// When the page opens, the oldest files are removed until the rest are within these limits.
const MOST_BYTES = 256 << 20;
const MOST_FILES = 2000;
// Preferences, unsaved work and edited kernels are never removed.
const isKernel = (path) => path.includes("/kernels/");
const isPrecious = (path) => path.startsWith("/settings/") || isKernel(path);
const isTemporary = (path) => path.startsWith("/temporary/");
// The start of the name of a lock, and of the note that a closing page leaves about it.
const LOCK = "shoal lock ";

class Entry {
  // A folder has no content.
  constructor(content, written = Date.now()) {
    this.content = content;
    this.written = written;
    this.isFolder = !content;
    this.size = content?.size ?? content?.length ?? 0;
  }

  read(start, end) {
    return this.content instanceof Blob
      ? this.content.slice(start, end).arrayBuffer().then((buffer) => new Uint8Array(buffer))
      : this.content.subarray(start, end);
  }
}

const entries = new Map([["/", new Entry()]]);
let database;
let fault;
// The precious files whose latest change the database has not finished or has refused, each with a mark of that change.
const unstored = new Map();

// Without this, a tab would write its old copy of a kernel over the work that was done in another.
const otherTabs = new BroadcastChannel("shoal kernels");
otherTabs.onmessage = ({ data: { path, content, written } }) => {
  makeFolder(parentOf(path));
  content ? entries.set(path, new Entry(content, written)) : entries.delete(path);
};

const parentOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";

// Makes a change to one path in the database, and does not wait for it.
function store(path, change) {
  const mark = Symbol();
  if (isPrecious(path)) unstored.set(path, mark);
  try {
    const transaction = database.transaction("files", "readwrite");
    transaction.onabort = () => (fault = transaction.error?.message || "it is full");
    transaction.oncomplete = () => {
      fault = undefined;
      if (unstored.get(path) === mark) unstored.delete(path);
    };
    change(transaction.objectStore("files"));
    transaction.commit();
  } catch (error) {
    fault ??= error.message;
  }
}

function put(path, content) {
  const entry = new Entry(content);
  makeFolder(parentOf(path));
  entries.set(path, entry);
  if (isKernel(path)) otherTabs.postMessage({ path, content, written: entry.written });
  if (!isTemporary(path) && entry.size <= MOST_BYTES) {
    store(path, (files) => files.put({ path, content, written: entry.written }));
  }
}

export const hasUnstoredFiles = () => unstored.size > 0;
export const storageFault = () => fault;
export const find = (path) => entries.get(path);
export const writeFile = (path, bytes) => put(path, bytes.length <= SMALL ? bytes.slice() : new Blob([bytes]));

export function namesIn(folder) {
  const within = [...entries.keys()].filter((path) => path !== "/" && parentOf(path) === folder);
  return within.map((path) => path.split("/").pop());
}

export function makeFolder(path) {
  if (!entries.has(path)) {
    makeFolder(parentOf(path));
    entries.set(path, new Entry());
  }
}

export function remove(path) {
  if (find(path)?.isFolder) namesIn(path).forEach((name) => remove(`${path}/${name}`));
  entries.delete(path);
  if (isKernel(path)) otherTabs.postMessage({ path });
  if (!isTemporary(path)) store(path, (files) => files.delete(path));
}

// Puts the user's files in a new folder, so that none is ever read with an earlier one of theirs. Returns their paths.
export function addFiles(files) {
  const folder = `/opened/${crypto.randomUUID().slice(0, 8)}`;
  return [...files].map((file) => {
    put(`${folder}/${file.name}`, file);
    return `${folder}/${file.name}`;
  });
}

// Locks.

// Each lock of this tab, with a function that releases it.
const ownLocks = new Map();
const othersLocks = new Set();

export const isLocked = (path) => ownLocks.has(path) || othersLocks.has(path);

export function lock(path) {
  const released = new Promise((release) => ownLocks.set(path, release));
  navigator.locks.request(LOCK + path, () => released);
}

export function unlock(path) {
  ownLocks.get(path)?.();
  ownLocks.delete(path);
}

// A closing page has no time to change the database, so it leaves a note for the next one to remove each lock file.
addEventListener("pagehide", () => ownLocks.forEach((_, path) => localStorage.setItem(LOCK + path, "")));

async function findOthersLocks() {
  const { held } = await navigator.locks.query();
  held.filter(({ name }) => name.startsWith(LOCK)).forEach(({ name }) => othersLocks.add(name.slice(LOCK.length)));
  for (const note of Object.keys(localStorage).filter((key) => key.startsWith(LOCK))) {
    othersLocks.delete(note.slice(LOCK.length));
    remove(note.slice(LOCK.length));
    localStorage.removeItem(note);
  }
}

// Opening.

const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// Unsaved work is of no use without its terrain, so a folder that holds a file that it names is spared.
async function makeRoom() {
  const drafts = [...entries].filter(([path]) => isPrecious(path) && /\/work-\w+\.toml$/.test(path));
  const work = await new Blob(drafts.map(([, entry]) => entry.content)).text();
  const isSpared = (path) => isPrecious(path) || work.includes(`${parentOf(path)}/`);
  const files = [...entries].filter(([path, entry]) => !entry.isFolder && !isSpared(path));
  files.sort(([, one], [, other]) => other.written - one.written);
  let bytes = 0;
  files.forEach(([path, entry], newer) => {
    bytes += entry.size;
    if (bytes > MOST_BYTES || newer >= MOST_FILES) remove(path);
  });
}

// If the browser stores nothing for this site, the files last only as long as the page.
export async function openFiles() {
  try {
    const opening = indexedDB.open("shoal", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
    database = await answerTo(opening);
    for (const { path, content, written } of await answerTo(database.transaction("files").objectStore("files").getAll())) {
      makeFolder(parentOf(path));
      entries.set(path, new Entry(content, written));
    }
    await findOthersLocks();
    await makeRoom();
  } catch (error) {
    fault = error.message;
  }
}
