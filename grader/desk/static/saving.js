// Sends forms, one at a time, and brings the page into line with the answer. What was typed is never
// thrown away: a form that holds unsaved text is left alone, with the values that say what it was typed over.

const status = document.getElementById("status");
const notices = document.getElementById("notices");
const refused = new WeakMap(); // what a form held when it was refused. It is sent again only if asked
const asked = new Set(); // the forms that were submitted, until they are answered
const [INVALID, OVERTAKEN] = [400, 409];
let sending = Promise.resolve();
let underWay = 0;

const fieldsOf = (form) => [...form.querySelectorAll("textarea, .points")];
const contents = (form) => JSON.stringify([form.elements.team?.checked, ...fieldsOf(form).map((field) => field.value)]);
const hasOtherReaders = ({ team, rewords }) => Boolean(team && rewords) && team.checked !== team.defaultChecked;
const isUnsaved = (form) => hasOtherReaders(form.elements) || fieldsOf(form).some((field) => field.value.trim() !== field.defaultValue.trim());
const unsaved = () => [...document.querySelectorAll("form[method=post]")].filter(isUnsaved);
const unsavedFields = () => unsaved().filter((form) => form.matches("[data-saves]"));

function tell(text, failed = false) {
  status.textContent = text;
  status.classList.toggle("failed", failed);
}

const newButton = (textContent, more) => Object.assign(document.createElement("button"), { textContent, ...more });

function showProblem(form, text, code) {
  form.querySelector(".problem")?.remove();
  const fields = fieldsOf(form);
  if (fields.length === 1) fields[0].ariaInvalid = text ? "true" : null;
  if (!text) return;
  const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text });
  problem.dataset.own = "";
  if (form.matches("[data-saves]")) {
    if (code !== INVALID) problem.append(newButton(code === OVERTAKEN ? "Use mine" : "Try again"));
    problem.append(newButton("Discard mine", { type: "button", onclick: () => discard(form) }));
  }
  form.append(problem);
  problem.scrollIntoView({ block: "nearest" });
}

function updateAttributes(old, fresh) {
  const kept = ["open", old.dataset.keeps];
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (kept.includes(name) || name.match(/^aria-(invalid|activedescendant|controls)$/)) continue;
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
  }
}

// In place, so that the focus, the scrolling and a click that is half made all survive.
function update(old, fresh, untouchable) {
  if (untouchable.has(old) || old.isEqualNode(fresh)) return;
  if (!(old instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  if (old.matches("[data-own]")) return;
  updateAttributes(old, fresh);
  const ids = new Set([...fresh.children].map((child) => child.id));
  const isAlike = (a, b) => a.nodeName === b.nodeName && a.id === b.id;
  const isGone = (node) => node.id && !ids.has(node.id);
  const leftOver = new Set(old.childNodes);
  let previous = null;
  for (const child of [...fresh.childNodes]) {
    let twin = previous ? previous.nextSibling : old.firstChild;
    // Only an element with an id is looked for further on, or white space would match past a removed one.
    while (twin && !isAlike(twin, child) && (child.id || isGone(twin))) twin = twin.nextSibling;
    if (twin && isAlike(twin, child)) {
      leftOver.delete(twin);
      update(twin, child, untouchable);
    } else {
      twin = child.cloneNode(true);
      previous ? previous.after(twin) : old.prepend(twin);
    }
    previous = twin;
  }
  for (const node of leftOver) {
    const isWanted = node.matches?.("[data-own]") || [...untouchable].some((form) => node.contains(form));
    if (!isWanted) node.remove();
  }
}

function show(page, form, isSettled) {
  const others = new Set(unsaved().filter((each) => each !== form));
  const draft = document.activeElement.closest("form[data-draft]"); // an empty box that has just been opened
  if (draft && draft !== form) others.add(draft);
  if (page.body.dataset.savedForm) form.id = page.body.dataset.savedForm;
  if (!isSettled && !page.getElementById(form.id)) others.add(form);
  const typed = isSettled ? [] : fieldsOf(form).map((field) => field.value);
  update(document.body, page.body, others);
  for (const each of document.querySelectorAll("form[method=post]")) {
    if (!others.has(each) && (each !== form || isSettled) && (each === form || isUnsaved(each))) each.reset();
  }
  fieldsOf(document.getElementById(form.id) ?? form).forEach((field, place) => {
    if (place < typed.length && field.value !== typed[place]) field.value = typed[place];
  });
}

const UNREACHED = "The desk does not answer. Is `grade review` still running? What you typed is not saved.";

async function send(form, button, isAsked) {
  const sent = contents(form);
  if (!isAsked && (!form.isConnected || !isUnsaved(form) || refused.get(form) === sent)) return;
  tell("Saving…");
  const body = new URLSearchParams(new FormData(form, button?.form === form ? button : null));
  let [problem, code] = [UNREACHED, 0];
  try {
    const reply = await fetch(location.href, { method: "POST", body });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const refusal = page.getElementById("refusal");
    [problem, code] = [reply.ok ? "" : (refusal ?? page.body).textContent, reply.status];
    refusal?.remove();
    if (page.getElementById("status")) show(page, form, reply.ok && contents(form) === sent);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  if (code === INVALID || code === OVERTAKEN) refused.set(form, sent);
  else refused.delete(form);
  showProblem(notices, "");
  showProblem(form.isConnected ? form : notices, problem, code);
  const failed = Boolean(problem) || unsaved().some((each) => each.querySelector(".problem"));
  tell(failed ? "Not saved" : "Saved", failed);
}

function enqueue(form, button, isAsked) {
  underWay += 1;
  sending = sending.then(() => send(form, button, isAsked)).catch(reportError).finally(() => (underWay -= 1));
  return sending;
}

function discard(form) {
  form.reset();
  refused.delete(form);
  showProblem(form, "");
  tell("");
  if (form.matches("[data-draft]")) form.remove();
}

// An action happens once. A form is not sent again while it is on its way, and the second click of a
// double click does nothing, since another button may have moved under it.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (asked.has(form)) return;
  asked.add(form);
  await enqueue(form, event.submitter, true);
  asked.delete(form);
});

document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, .button, [data-file] i")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

document.addEventListener("input", () => status.matches(".failed") || underWay || tell(""));

// A field is saved once its whole form is left, since a tick beside it is part of what is saved.
// A click on a label, and in Safari on a box, takes the focus out of the form for a moment.
let pressed = null;
const isIn = (form, element) => Boolean(element) && form.contains(element);

document.addEventListener("pointerdown", ({ target }) => {
  pressed = target;
  for (const form of unsavedFields()) if (!isIn(form, target) && !isIn(form, document.activeElement)) enqueue(form, null, false);
}, true);
document.addEventListener("keydown", () => (pressed = null), true);

document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const { form } = target;
  if (form?.matches("[data-saves]") && !isIn(form, relatedTarget ?? (document.hasFocus() && pressed))) enqueue(form, null, false);
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.keeps === "checked") target.defaultChecked = target.checked; // and so outlasts a reset
  else if (target.name === "team" && target.form.elements.rewords) enqueue(target.form, null, false);
});

// Esc gives up a number that was refused. Words are given up only by the button that says so.
document.addEventListener("keydown", ({ key, target }) => {
  const { form } = target;
  if (key === "Escape" && target.matches("[data-saves] .points") && refused.get(form) === contents(form)) discard(form);
}, true);

// A link is followed once all is saved. The next page then knows of it, and a refusal is not missed.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.getAttribute("href").startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!underWay && !unsavedFields().length) return;
  event.preventDefault();
  for (const form of unsavedFields()) enqueue(form, null, false);
  while (underWay) await sending;
  if (unsavedFields().length) fieldsOf(unsavedFields()[0])[0].focus();
  else link.click();
});

addEventListener("beforeunload", (event) => {
  if (underWay || unsaved().length) event.preventDefault();
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
