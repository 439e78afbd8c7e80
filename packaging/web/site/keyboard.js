// The keys that the browser keeps for itself, pasting, and a touch screen's keyboard.
//
// That keyboard appears only for a text field of the page. So a hidden field takes the focus, and what is typed in it
// is passed on to Shoal.

const field = document.querySelector("#keyboard");
// The field always starts with this text, so that the backspace key has something to delete.
const PADDING = " ".repeat(64);

let canvas;
let isTouching = false;
let passedOn = PADDING;

function empty() {
  field.value = passedOn = PADDING;
  field.setSelectionRange(PADDING.length, PADDING.length);
}

export function wantKeyboard(isWanted) {
  const isShown = document.activeElement === field;
  if (isWanted && isTouching && !isShown) {
    empty();
    field.focus();
  } else if (!isWanted && isShown) {
    canvas.focus();
  }
}

// Pasting, reloading, the address bar, other tabs and the developer's tools.
function belongsToBrowser({ key, ctrlKey, metaKey }) {
  return ["F5", "F12"].includes(key) || ((ctrlKey || metaKey) && /^[vrltwn1-9]$/i.test(key));
}

export function listenToKeyboard(target, send) {
  canvas = target;
  addEventListener("pointerdown", (event) => (isTouching = event.pointerType !== "mouse"), true);
  addEventListener("keydown", (event) => belongsToBrowser(event) && event.stopPropagation(), true);
  addEventListener("paste", (event) => {
    event.preventDefault();
    send({ pasted: event.clipboardData.getData("text") });
  });
  field.addEventListener("keydown", (event) => {
    if (/^(Enter|Tab|Escape|Delete|Home|End|Arrow.*)$/.test(event.key) && !event.isComposing) {
      event.preventDefault();
      send({ key: event.key });
      empty();
    }
  });
  // Such a keyboard may rewrite a whole word. So whatever has changed is deleted, and typed again.
  field.addEventListener("input", (event) => {
    const [before, after] = [[...passedOn], [...field.value]];
    const firstChanged = before.findIndex((character, index) => character !== after[index]);
    const kept = firstChanged < 0 ? before.length : firstChanged;
    before.slice(kept).forEach(() => send({ key: "Backspace" }));
    after.slice(kept).forEach((character) => send(character === "\n" ? { key: "Enter" } : { typed: character }));
    passedOn = field.value;
    if (passedOn.length < PADDING.length / 2 && !event.isComposing) empty();
  });
}
