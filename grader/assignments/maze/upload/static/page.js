// The form works without this. With it, a file can be dropped anywhere, and stays chosen for another try.
"use strict";
const form = document.querySelector("form");
const chooser = form.elements.maze;
const result = document.querySelector("#result");
let latest = 0;
let chosen = null; // the last file
let numbersAreUsed = false; // for that file, and not changed since

function refusal(message) {
  const notice = document.querySelector("#refusal").content.cloneNode(true);
  notice.querySelector("p").textContent = message;
  return [notice];
}

const show = (template) => result.replaceChildren(document.querySelector(template).content.cloneNode(true));

// A verdict is about one file and its numbers, so it goes as soon as either changes.
function forget() {
  latest++;
  show("#waiting");
}

function choose(file) {
  const files = new DataTransfer();
  files.items.add(file);
  chooser.files = files.files;
  chosen = file;
}

// Another maze has another start.
function drawAnew(file) {
  choose(file);
  if (numbersAreUsed) for (const field of form.querySelectorAll(".numbers input")) field.value = "";
  forget();
  form.requestSubmit();
}

async function answer() {
  const { size, type } = chooser.files[0];
  if (size > Number(form.dataset.maxBytes)) return refusal(type.startsWith("image/") ? form.dataset.picture : form.dataset.tooLarge);
  try {
    const reply = await fetch(form.action, { method: "POST", body: new FormData(form) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    return page.querySelector("#result").childNodes;
  } catch {
    // A browser will not send a file that has changed since it was chosen.
    return refusal("The file could not be sent. Choose it again, and see that the server is still running.");
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const attempt = ++latest;
  show("#working");
  const nodes = await answer();
  if (attempt !== latest) return;
  result.replaceChildren(...nodes);
  numbersAreUsed ||= Boolean(result.querySelector("img"));
  result.firstElementChild.scrollIntoView({ block: "nearest" });
});
// Without this, choosing the same file again after a new run of the program would do nothing.
chooser.addEventListener("click", () => (chooser.value = ""));
chooser.addEventListener("cancel", () => chosen && choose(chosen));
chooser.addEventListener("change", () => chooser.files.length && drawAnew(chooser.files[0]));
form.querySelector(".numbers").addEventListener("input", () => {
  numbersAreUsed = false;
  forget();
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  if (event.dataTransfer.files.length) drawAnew(event.dataTransfer.files[0]);
});
