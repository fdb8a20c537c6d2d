// Shows a lesson. It is loaded for lessons only; docs/teaching.md describes their Markdown.
import MarkdownIt from "markdown-it";
import { defineElement } from "./element.js";

const NO_SUCH_LESSON = "# There is no such lesson\n\nChoose one from the [list of lessons](index.md).";

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} name
 * @param {(name: string) => Promise<string>} read
 */
export async function showLesson(name, read) {
  // Browsers refuse a frame at the very address of the page that holds it.
  defineElement(() => new URL("?figure", location.href).href);
  const markdown = new MarkdownIt({ html: false, typographer: true });
  const lesson = make("main", { className: "lesson", innerHTML: markdown.render(await readLesson(name, read)) });
  linkLessons(lesson);
  lesson.querySelectorAll(".language-predict").forEach(addPrediction);
  await Promise.all([...lesson.querySelectorAll(".language-figure")].map((code) => addFigure(code, read)));

  const link = (/** @type {string} */ text, /** @type {string} */ href) => make("a", { href }, text);
  const home = make("a", { href: location.pathname, className: "home" }, make("span", { className: "logo" }), "Fairshare Explorer");
  const navigation = make("nav", {}, home, link("Lessons", "?lesson=index"), link("Glossary", "?lesson=glossary"), link("Explorer", location.pathname));
  document.title = `${lesson.querySelector("h1")?.textContent ?? name} · ${document.title}`;
  document.body.replaceChildren(make("header", { className: "lesson-header" }, navigation), lesson);
  if (name !== "glossary") openGlossaryApart();
  const target = document.getElementById(location.hash.slice(1));
  target?.classList.add("target");
  target?.scrollIntoView();
}

/**
 * @param {string} name
 * @param {(name: string) => Promise<string>} read
 */
async function readLesson(name, read) {
  if (!/^[\w-]+$/.test(name)) return NO_SUCH_LESSON;
  return read(`lessons/${name}.md`).catch((error) => (error.cause === 404 ? NO_SUCH_LESSON : Promise.reject(error)));
}

/** Leaving the page to look up a word would lose the reader's predictions and settings. */
function openGlossaryApart() {
  for (const link of document.querySelectorAll('a[href="?lesson=glossary"], a[href^="?lesson=glossary#"]')) {
    link.setAttribute("target", "_blank");
  }
}

/** @param {Element} lesson */
function linkLessons(lesson) {
  for (const link of lesson.querySelectorAll("a")) {
    link.href = link.getAttribute("href")?.replace(/^([\w-]+)\.md/, "?lesson=$1") ?? "";
  }
  for (const heading of lesson.querySelectorAll("h2, h3")) {
    heading.id = heading.textContent.toLowerCase().replaceAll(/[^\p{L}\d]+/gu, "-");
  }
}

/**
 * @param {Element} code a question, then a line for each answer: `+` if it is right, `-` if not
 * @param {number} index
 */
function addPrediction(code, index) {
  const [question, ...answers] = code.textContent.trim().split(/\n+/);
  const choices = answers.map((answer) => {
    const input = make("input", { type: "radio", name: `prediction-${index}` });
    const verdict = make("b", { className: "verdict" }, answer.startsWith("+") ? "✓ The answer" : "");
    return make("label", {}, input, make("span", {}, answer.slice(1).trim()), verdict);
  });
  const legend = make("legend", {}, make("b", {}, "Predict. "), question);
  code.parentElement?.replaceWith(make("fieldset", {}, legend, ...choices));
}

/**
 * The quotation after a figure explains it, and opens when its goal is met.
 * @param {Element} code a `name: value` line for each attribute
 * @param {(name: string) => Promise<string>} read
 */
async function addFigure(code, read) {
  const figure = /** @type {HTMLElement & { setScenario(text: string): void }} */ (make("fairshare-explorer"));
  code.parentElement?.replaceWith(figure);
  const [before, after] = [figure.previousElementSibling, figure.nextElementSibling];
  const explanation = /** @type {HTMLDetailsElement} */ (make("details", {}, make("summary", {}, "What happened")));
  if (after?.matches("blockquote")) {
    explanation.append(...after.childNodes);
    after.replaceWith(explanation);
  }
  const reveal = () => before?.classList.add("revealed");
  explanation.addEventListener("toggle", reveal);
  figure.addEventListener("fairshare-result", (event) => {
    if (!/** @type {CustomEvent} */ (event).detail.goalMet) return;
    explanation.open = true;
    reveal();
  });
  for (const [, name, value] of code.textContent.matchAll(/^(\w+):(.*)$/gm)) {
    if (name === "scenario") figure.setScenario(await read(`lessons/${value.trim()}`));
    else if (/^(preset|link|set|controls|chart|under|goal|task)$/.test(name)) figure.setAttribute(name, value.trim());
  }
}
