// Gathers what is dropped, picked or pasted, as files. src/web/import/inbox.rs is the other side.
(() => {
  /** @type {File[]} */
  const waiting = [];
  let pastes = 0;

  /** @param {Iterable<File>} files */
  function add(files) {
    waiting.push(...files);
    if (waiting.length) dispatchEvent(new Event("fairshare-files"));
  }

  /** @param {string} text */
  function addText(text) {
    if (text.trim()) add([new File([text], `pasted text ${++pastes}`)]);
  }

  /** Lessons and embedded figures import nothing. */
  const isExplorer = () => document.getElementById("menu") !== null;

  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      if (!isExplorer() || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") add(event.dataTransfer.files);
    });
  }
  addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.matches("[data-inbox]")) return;
    add(target.files ?? []);
    target.value = "";
  });
  addEventListener("paste", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches(":is(input, textarea):read-write:not([data-inbox])");
    if (!isExplorer() || isTyping || !event.clipboardData) return;
    event.preventDefault();
    if (event.clipboardData.files.length) add(event.clipboardData.files);
    else addText(event.clipboardData.getData("text"));
  });
  Object.assign(globalThis, { fairshareInbox: { take: () => waiting.splice(0), addText } });
})();
