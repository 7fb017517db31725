// Opening a comment on a line of code, and offering the comments that were written before.

const list = Object.assign(document.createElement("ul"), { className: "suggestions", id: "suggestions", role: "listbox" });
list.dataset.own = "";
let drafts = 0;
let asked = 0;

function openComment(line) {
  const form = document.getElementById("new-comment").cloneNode(true);
  const number = line.id.split("-").at(-1);
  for (const [name, value] of [["file", line.closest("[data-file]").dataset.file], ["line", number]]) {
    form.querySelector("span").append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  for (const each of form.querySelectorAll("[data-own], .audience > *")) each.remove();
  const box = form.querySelector("textarea");
  Object.assign(box, { value: "", ariaInvalid: null, ariaLabel: `Comment on line ${number}`, placeholder: `Comment on line ${number}` });
  delete box.dataset.key;
  form.id = `draft-${(drafts += 1)}`;
  form.dataset.draft = "";
  line.append(form);
  box.focus();
}

async function suggest(box) {
  const turn = (asked += 1);
  select(box, null);
  const address = new URL(document.body.dataset.comments, location);
  address.searchParams.set("q", box.value.slice(0, 300));
  const found = await fetch(address).then((reply) => reply.json()).catch(() => []);
  if (turn !== asked || document.activeElement !== box) return;
  const options = found.filter(({ text }) => text !== box.value).map(({ text, uses }, place) => {
    const option = Object.assign(document.createElement("li"), { id: `suggestion-${place}`, role: "option", title: `Uses: ${uses}` });
    option.append(Object.assign(document.createElement("span"), { className: "clamped", textContent: text }));
    return option;
  });
  // A slow reply must not take away what was chosen in the meantime.
  const chosen = list.previousElementSibling === box && list.querySelector("[aria-selected=true]")?.textContent;
  list.replaceChildren(...options);
  select(box, options.find((option) => option.textContent === chosen));
  if (options.length) box.after(list);
  else list.remove();
}

function select(box, option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}

function take(box, option) {
  box.value = option.textContent;
  asked += 1;
  select(box, null);
  list.remove();
}

const isComment = (element) => element.matches(".comment textarea");

for (const name of ["focusin", "input"]) {
  document.addEventListener(name, ({ target }) => isComment(target) && !target.defaultValue && suggest(target));
}

document.addEventListener("focusout", ({ target }) => {
  if (!isComment(target) || !document.hasFocus()) return;
  const form = target.form;
  // Not before the click that took the focus has landed, or what it aimed at would move.
  setTimeout(() => {
    if (document.activeElement === target) return;
    if (list.previousElementSibling === target) list.remove();
    if (form.matches("[data-draft]") && !target.value.trim()) form.remove();
  }, document.querySelector(":active") ? 300 : 0);
});

list.addEventListener("mousedown", (event) => {
  event.preventDefault(); // the box keeps the focus
  const option = event.target.closest("li");
  if (option) take(list.previousElementSibling, option);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-file] li > i")) openComment(target.parentElement);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const chosen = list.querySelector("[aria-selected=true]");
  if (key === "Enter" && target.matches("[data-file] li")) openComment(target);
  else if (!list.isConnected || list.previousElementSibling !== target || event.isComposing) return;
  else if (key === "ArrowDown" && target.selectionStart === target.value.length) select(target, chosen?.nextSibling ?? list.firstChild);
  else if (key === "ArrowUp" && chosen) select(target, chosen.previousSibling);
  else if (key === "Enter" && chosen) take(target, chosen);
  else return;
  event.preventDefault();
}, true);
