// Sends forms, one at a time, and brings the page into line with the answer. What was typed is never
// thrown away: a form that holds unsaved text is left alone, with the values that say what it was typed over.

const status = document.getElementById("status");
const notices = document.getElementById("notices");
const refused = new WeakMap(); // what a form held when it was refused. Only Enter sends that again
let sending = Promise.resolve();
let underWay = 0;

const fieldsOf = (form) => [...form.querySelectorAll("textarea, .points")];
const contents = (form) => JSON.stringify(fieldsOf(form).map((field) => field.value));
const isUnsaved = (form) => fieldsOf(form).some((field) => field.value.trim() !== field.defaultValue.trim());
const unsaved = () => [...document.querySelectorAll("form[method=post]")].filter(isUnsaved);

function tell(text, failed = false) {
  status.textContent = text;
  status.classList.toggle("failed", failed);
}

function showProblem(form, text) {
  form.querySelector(".problem")?.remove();
  const fields = fieldsOf(form);
  if (fields.length === 1) fields[0].ariaInvalid = text ? "true" : null;
  if (!text) return;
  const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text });
  problem.dataset.own = "";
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

async function send(form, button, isAsked) {
  const sent = contents(form);
  if (!isAsked && (!form.isConnected || !isUnsaved(form) || refused.get(form) === sent)) return;
  tell("Saving…");
  const body = new URLSearchParams(new FormData(form, button?.form === form ? button : null));
  let problem = "The desk does not answer. Is `grade review` still running? What you typed is not saved.";
  try {
    const reply = await fetch(location.href, { method: "POST", body });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const refusal = page.getElementById("refusal");
    problem = reply.ok ? "" : (refusal ?? page.body).textContent;
    if (reply.status === 409 && form.matches("[data-saves]")) problem += " Send it again to use yours, or press Esc to keep that.";
    refusal?.remove();
    if (page.getElementById("status")) show(page, form, reply.ok && contents(form) === sent);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  if (problem) refused.set(form, sent);
  else refused.delete(form);
  showProblem(notices, "");
  showProblem(form.isConnected ? form : notices, problem);
  const failed = Boolean(problem) || unsaved().some((each) => refused.has(each));
  tell(failed ? "Not saved" : "Saved", failed);
}

function enqueue(form, button, isAsked) {
  underWay += 1;
  sending = sending.then(() => send(form, button, isAsked)).catch(reportError).finally(() => (underWay -= 1));
}

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  enqueue(event.target, event.submitter, true);
});

document.addEventListener("input", () => status.matches(".failed") || underWay || tell(""));

document.addEventListener("focusout", ({ target }) => {
  if (target.form?.matches("[data-saves]")) enqueue(target.form, null, false);
});

document.addEventListener("keydown", ({ key, target: { form } }) => {
  if (key !== "Escape" || !form?.matches("[data-saves]") || refused.get(form) !== contents(form)) return;
  form.reset();
  refused.delete(form);
  showProblem(form, "");
  tell("");
}, true);

// A link is followed once all is saved. The next page then knows of it, and a refusal is not missed.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.getAttribute("href").startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const waiting = () => unsaved().filter((form) => form.matches("[data-saves]"));
  if (!underWay && !waiting().length) return;
  event.preventDefault();
  for (const form of waiting()) enqueue(form, null, false);
  while (underWay) await sending;
  if (waiting().length) fieldsOf(waiting()[0])[0].focus();
  else link.click();
});

addEventListener("beforeunload", (event) => {
  if (underWay || unsaved().length) event.preventDefault();
});

addEventListener("pageshow", (event) => event.persisted && location.reload());
