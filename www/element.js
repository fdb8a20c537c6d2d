// <fairshare-explorer>: a live figure in a frame of its own. figure.js is the other side.

const FIELDS = ["set", "controls", "chart", "under", "goal", "task"];
const SOURCES = ["scenario", "link", "preset"];

// The transition is how the element hears that the host's text has changed colour.
const STYLE = `
  :host { display: block; }
  :host([hidden]) { display: none; }
  div { min-height: 480px; position: relative; transition: color 1ms; }
  iframe { display: block; position: absolute; top: 0; width: 100%; height: 480px; border: 0; opacity: 0; pointer-events: none; }
  .shown { min-height: 0; }
  .shown iframe { position: static; opacity: 1; pointer-events: auto; }
  @media screen { .shown slot { display: none; } }
  @media print { div { min-height: 0; } .illustrated iframe { display: none; } }`;

/** @param {() => string | Promise<string>} findPage gives the address of the explorer's page */
export function defineElement(findPage) {
  if (customElements.get("fairshare-explorer")) return;
  customElements.define("fairshare-explorer", class extends HTMLElement {
    static observedAttributes = [...FIELDS, ...SOURCES, "theme"];
    #box = document.createElement("div");
    #frame = document.createElement("iframe");
    #connection = new AbortController();
    #isReady = false;
    #newest = 0;
    /** @type {string | undefined} */
    #scenario;

    constructor() {
      super();
      const style = Object.assign(document.createElement("style"), { textContent: STYLE });
      const slot = this.#box.appendChild(document.createElement("slot"));
      slot.onslotchange = () => this.#box.classList.toggle("illustrated", this.childElementCount > 0);
      this.#box.ontransitionend = () => this.#sendTheme();
      this.attachShadow({ mode: "open" }).append(style, this.#box);
    }

    connectedCallback() {
      const { signal } = (this.#connection = new AbortController());
      addEventListener("message", (event) => this.#receive(event), { signal });
      const observer = new IntersectionObserver(async (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        this.#frame.title = this.getAttribute("label") ?? this.getAttribute("task") ?? "Fairshare Explorer figure";
        // Set before the frame is in the document, so that it adds nothing to the history.
        this.#frame.src = `${await findPage()}#figure=wait`;
        if (!signal.aborted) this.#box.append(this.#frame);
      }, { rootMargin: "300px" });
      observer.observe(this);
      signal.onabort = () => observer.disconnect();
    }

    disconnectedCallback() {
      this.#connection.abort();
      this.#frame.remove();
      this.#box.classList.remove("shown");
      this.#isReady = false;
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (SOURCES.includes(name)) this.#scenario = undefined;
      if (name === "theme") this.#sendTheme();
      else this.#sendFields();
    }

    /** @param {string} text a scenario file's text, or a link */
    setScenario(text) {
      this.#scenario = text;
      this.#sendFields();
    }

    async #readScenario() {
      const [file, link, preset] = SOURCES.map((name) => this.getAttribute(name));
      if (!file) return link ?? (preset && `preset=${preset}`);
      const response = await fetch(file);
      if (!response.ok) throw new Error(`the server answered ${response.status} for ${file}`);
      return response.text();
    }

    async #sendFields() {
      if (!this.#isReady) return;
      const turn = ++this.#newest;
      try {
        const scenario = await (this.#scenario ?? this.#readScenario());
        const fields = Object.fromEntries(FIELDS.map((name) => [name, this.getAttribute(name)]));
        if (turn === this.#newest) this.#send({ type: "fairshare:set", scenario, ...fields });
      } catch (error) {
        const message = `scenario: ${/** @type {Error} */ (error).message}`;
        if (turn === this.#newest) this.#send({ type: "fairshare:fail", message });
      }
    }

    #sendTheme() {
      // Every documentation theme has its own switch, but all of them set light text on a dark page.
      const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
      canvas.fillStyle = getComputedStyle(this).color;
      canvas.fillRect(0, 0, 1, 1);
      const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
      const theme = this.getAttribute("theme") ?? (red + green + blue > 3 * 128 ? "dark" : "light");
      this.#frame.style.colorScheme = theme;
      this.#send({ type: "fairshare:theme", theme });
    }

    /** @param {object} message */
    #send(message) {
      if (!this.#isReady) return;
      const { origin } = new URL(this.#frame.src);
      this.#frame.contentWindow?.postMessage(message, origin.startsWith("http") ? origin : "*");
    }

    /** @param {MessageEvent} event */
    #receive({ source, data }) {
      if (!source || source !== this.#frame.contentWindow) return;
      if (data?.type === "fairshare:ready") {
        this.#isReady = true;
        this.#sendTheme();
        this.#sendFields();
      } else if (data?.type === "fairshare:height" && data.height > 0) {
        this.#frame.style.height = `${data.height}px`;
        this.#box.classList.add("shown");
      } else if (data?.type === "fairshare:result" || data?.type === "fairshare:error") {
        const { type, ...detail } = data;
        this.dispatchEvent(new CustomEvent(type.replace(":", "-"), { detail, bubbles: true }));
      }
    }
  });
}
