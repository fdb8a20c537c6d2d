// The page is a chunk of its own, which loads when the first figure comes into view.
import { defineElement } from "../www/element.js";

/** @type {Promise<string> | undefined} */
let address;

async function loadPage() {
  const { default: html } = await import("core/page");
  return URL.createObjectURL(new Blob([html], { type: "text/html" }));
}

// There is nothing to define when a page is rendered on a server.
if (globalThis.customElements) defineElement(() => (address ??= loadPage()));
