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
  const next = here && isOnScreen(here) ? rows[rows.indexOf(here) + step] : (rows.find(isOnScreen) ?? rows[0]);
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
  "]": () => changeFile(1),
  "[": () => changeFile(-1),
  d: () => enter(all("[data-waits]")[0] ?? all(".points")[0]),
  p: () => history.back(),
};

function finish(field) {
  const { form } = field;
  if (!form.matches("[data-saves]")) return form.requestSubmit();
  if (field.value.trim() || field.defaultValue) form.requestSubmit();
  const later = (each) => field.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
  const next = field.matches(".points") && all("[data-waits]").find((each) => later(each) && !each.value);
  if (next) enter(next);
  else leave(field);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing) return;
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  // No letter can be part of a number, so a field of points lets them through as keys.
  const isTyping = target.matches("textarea, [type=search]") || (target.matches(".points") && !/^[a-z?[\]]$/.test(key));
  const marked = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (key === "Escape" && target.matches("input, textarea")) leave(target);
  else if (key === "Enter" && hasModifier && !target.form?.matches("[data-saves]") && document.forms.apply) document.forms.apply.requestSubmit();
  else if (key === "Enter" && target.matches(".points") && !target.form.matches("[data-saves]")) enter(all("#apply .points, #apply textarea").find((each, place, fields) => fields[place - 1] === target));
  else if (key === "Enter" && (target.matches(".points") || (hasModifier && target.matches("textarea")))) finish(target);
  else if (isTyping || hasModifier) return;
  else if (marked) {
    if (target.matches(".points")) target.blur();
    if (!event.repeat) press(marked);
  } else if (Object.hasOwn(ACTIONS, key)) ACTIONS[key]();
  else return;
  event.preventDefault();
});
