// The form works without this. With it, a file can be dropped anywhere, and stays chosen for another try.
"use strict";
const form = document.querySelector("form");
const chooser = form.elements.maze;
const result = document.querySelector("#result");
let latest = 0;

function refusal(message) {
  const notice = document.querySelector("#refusal").content.cloneNode(true);
  notice.querySelector("p").textContent = message;
  return [notice];
}

// A verdict is about one file and its numbers, so it goes as soon as either changes.
function forget() {
  latest++;
  result.replaceChildren(document.querySelector("#waiting").content.cloneNode(true));
}

async function answer() {
  if (chooser.files[0].size > Number(form.dataset.maxBytes)) return refusal(form.dataset.tooLarge);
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
  const nodes = await answer();
  if (attempt !== latest) return;
  result.replaceChildren(...nodes);
  result.firstElementChild.scrollIntoView({ block: "nearest" });
});
// Without this, choosing the same file again after a new run of the program would do nothing.
chooser.addEventListener("click", () => {
  chooser.value = "";
  forget();
});
form.addEventListener("input", forget);
chooser.addEventListener("change", () => chooser.files.length && form.requestSubmit());

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  const first = new DataTransfer();
  first.items.add(event.dataTransfer.files[0]);
  chooser.files = first.files;
  forget();
  form.requestSubmit();
});
