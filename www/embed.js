// The one script tag of an embed. The explorer's page is beside it.
import { defineElement } from "./element.js";

const { src } = /** @type {HTMLScriptElement} */ (document.currentScript);
defineElement(() => new URL("index.html", src).href);
