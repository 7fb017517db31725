// The keyboard. An element with `data-key` is pressed or entered by that key; j and k walk `data-row`.

const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const isOnScreen = (element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return top > 80 && bottom < innerHeight;
};

function enter(field) {
  field?.focus();
  if (field?.matches(".points")) field.select();
}

function walk(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const here = document.activeElement.closest("[data-row]");
  const next = here && isOnScreen(here) ? rows.at(Math.min(Math.max(rows.indexOf(here) + step, 0), rows.length - 1)) : (rows.find(isOnScreen) ?? rows[0]);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  if (next?.matches("li") && !here && next === rows[0]) next.closest("[data-file]").scrollIntoView();
}

function changeFile(step) {
  const files = all("[data-file]");
  const reached = files.findLastIndex((file) => file.getBoundingClientRect().top < 100);
  const here = files.findIndex((file) => file.contains(document.activeElement) && isOnScreen(document.activeElement));
  const file = files[Math.max(0, (here < 0 ? reached : here) + step)];
  file?.scrollIntoView();
  file?.querySelector("[data-row]")?.focus({ preventScroll: true });
}

function leave(field) {
  const line = field.closest("[data-row]");
  if (line && line !== field) line.focus();
  else field.blur();
}

function press(element) {
  if (element.matches("a, button, [type=checkbox]")) return element.click();
  enter(element);
  if (element.matches("section")) element.scrollIntoView();
}

const ACTIONS = {
  j: () => walk(1),
  k: () => walk(-1),
  J: () => walk(10),
  K: () => walk(-10),
  "]": () => changeFile(1),
  "[": () => changeFile(-1),
  d: () => enter(all("[data-waits]")[0] ?? all("#rubric .points")[0] ?? all(".points")[0]),
  p: () => history.back(),
};

const isAfter = (field) => (other) => field.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;

function saveField(field) {
  if (field.value.trim() || field.defaultValue) field.form.requestSubmit();
  const next = field.matches(".points") && all("[data-waits]").filter(isAfter(field)).find((each) => !each.value);
  if (next) enter(next);
  else leave(field);
}

// Each handler says whether it has used the key. A group's form is sent only by Ctrl+Enter or its button.
function onEnter(target, hasModifier) {
  const groupForm = document.getElementById("apply");
  if (groupForm && hasModifier) {
    groupForm.requestSubmit();
    target.blur();
  } else if (groupForm && target.matches("input")) enter(all(".points, textarea").find(isAfter(target)));
  else if (target.matches(".points") || (hasModifier && target.matches("textarea"))) saveField(target);
  else return false;
  return true;
}

function onEscape(target) {
  if (!target.matches("input, textarea")) return false;
  leave(target);
  return true;
}

// In a field of points a letter is a slip. It is typed, so that the number is refused and not misread.
// The exception is n after a number, which saves that and moves on.
const movesOn = (key, field) => key === "n" && field.value !== field.defaultValue && /^[+−-]?\d*[.,]?\d+$/.test(field.value);

function onShortcut({ key, target, repeat }) {
  if (target.matches("textarea, [type=search]")) return false;
  if (target.matches(".points") && !movesOn(key, target)) return false;
  const marked = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!marked && !Object.hasOwn(ACTIONS, key)) return false;
  if (target.matches(".points")) target.blur();
  if (!marked) ACTIONS[key]();
  else if (!repeat) press(marked);
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing) return;
  const { key, target } = event;
  if (key === "Enter" && event.repeat && !target.matches("textarea")) return event.preventDefault();
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const isUsed = key === "Enter" ? onEnter(target, hasModifier) : key === "Escape" ? onEscape(target) : !hasModifier && onShortcut(event);
  if (isUsed) event.preventDefault();
});

// Back on a list, the keyboard carries on from the row that was opened.
document.addEventListener("click", ({ target }) => {
  const row = target.closest("a[data-row]");
  if (row) history.replaceState({ row: row.href }, "");
});
addEventListener("pageshow", () => all("a[data-row]").find((row) => row.href === history.state?.row)?.focus());
