// The site's files, from beside the page or from inside it.
/* global RELEASE */
import { pack } from "./pack.js";

export function openFiles() {
  const blank = /** @type {Element} */ (document.documentElement.cloneNode(true));
  const holder = blank.querySelector("#files");
  holder?.remove();
  /** @type {Record<string, string> | undefined} */
  const packed = holder ? JSON.parse(holder.textContent) : undefined;
  // The host may have a newer release by the time that a copy is saved.
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const kept = new Map();

  /**
   * A refusal's `cause` is its HTTP status.
   * @param {string} name
   */
  async function load(name) {
    if (packed) {
      if (!Object.hasOwn(packed, name)) throw new Error(`this copy has no ${name}`, { cause: 404 });
      const { body } = await fetch(`data:;base64,${packed[name]}`);
      return new Response(body?.pipeThrough(new DecompressionStream("gzip")));
    }
    // A lesson's name has no hash, so the service worker must be told whose lesson is meant.
    const response = await fetch(name.startsWith("lessons/") ? `${name}?release=${RELEASE.id}` : name);
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`, { cause: response.status });
    return response;
  }

  /** @param {string} name */
  async function read(name) {
    const bytes = kept.get(name) ?? new Uint8Array(await (await load(name)).arrayBuffer());
    kept.set(name, bytes);
    return bytes;
  }

  return {
    isPacked: Boolean(packed),
    read,
    /** @param {string} name */
    text: async (name) => new TextDecoder().decode(await read(name)),
    isSavedCopy: Boolean(packed?.saved),
    /** @param {Record<string, Uint8Array<ArrayBuffer>>} saved what the copy opens with */
    copy(saved) {
      const names = [...RELEASE.code, ...RELEASE.lessons, ...Object.keys(saved)];
      return pack(`<!doctype html>${blank.outerHTML}`, names, async (name) => saved[name] ?? read(name));
    },
  };
}
