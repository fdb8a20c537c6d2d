// What this browser keeps: work in localStorage, and traces in IndexedDB. src/web/storage/ is the
// other side. Both hold real names, and neither ever leaves the machine.
(() => {
  // The numbers are the layouts' versions. A later release reads these and writes its own beside them.
  const [WORK, TAB, TRACES] = ["fairshare.work.1.", "fairshare.tab.1", "fairshare.traces.1"];

  /** @typedef {{ name: string, time: number, address: string, link: string, hide: number }} Work */
  /** @typedef {{ bytes: Blob, weeks: string }} Trace */

  /** The one record that this tab writes, so that tabs never overwrite each other. */
  let ownKey = "";

  /** @type {(key: string) => (Work & { key: string })[]} A damaged record must not hide the others. */
  function workAt(key) {
    try {
      const work = JSON.parse(localStorage[key]);
      return typeof work.link === "string" && typeof work.name === "string" ? [{ ...work, key }] : [];
    } catch {
      return [];
    }
  }

  function allWork() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(WORK));
      return keys.flatMap(workAt).sort((one, other) => other.time - one.time);
    } catch {
      return [];
    }
  }

  /** @param {string} address */
  function findWork(address) {
    const matching = allWork().filter((work) => work.address === address);
    try {
      // The key is only there between pages, so a duplicated tab does not inherit it.
      const key = sessionStorage.getItem(TAB);
      sessionStorage.removeItem(TAB);
      addEventListener("pagehide", () => sessionStorage.setItem(TAB, ownKey));
      ownKey = matching.find((work) => work.key === key)?.key ?? "";
    } catch {
      // Keeping work will fail too, and that is reported.
    }
    return matching.find((work) => work.key === ownKey) ?? matching[0];
  }

  /** @type {(isNew: boolean, name: string, address: string, link: string, hide: number) => void} */
  function keepWork(isNew, name, address, link, hide) {
    if (isNew || !ownKey) ownKey = WORK + crypto.getRandomValues(new Uint32Array(2)).join("-");
    localStorage.setItem(ownKey, JSON.stringify({ name, time: Date.now(), address, link, hide }));
  }

  /**
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => IDBRequest} ask
   */
  function inTraces(mode, ask) {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open(TRACES);
      opening.onupgradeneeded = () => opening.result.createObjectStore("traces");
      opening.onerror = reject;
      opening.onsuccess = () => {
        try {
          const transaction = opening.result.transaction("traces", mode);
          const request = ask(transaction.objectStore("traces"));
          Object.assign(transaction, { oncomplete: () => resolve(request.result), onabort: reject });
        } catch (error) {
          reject(error);
        }
        opening.result.close();
      };
    });
  }

  /** @type {Map<string, Trace>} They serve this visit even where storage is refused. */
  const tracesOfVisit = new Map();
  /** Of those that storage has taken, only the last is held here too. */
  let lastStored = "";

  const fairshareStorage = {
    findWork,
    keepWork,
    allWork: () => allWork().map((work) => ({ ...work, date: new Date(work.time).toLocaleString() })),
    /** @param {string} key */
    forgetWork: (key) => localStorage.removeItem(key),
    /** @type {(key: string, bytes: Blob, weeks: string) => Promise<unknown>} */
    keepTrace(key, bytes, weeks) {
      tracesOfVisit.set(key, { bytes, weeks });
      return inTraces("readwrite", (store) => store.put({ bytes, weeks }, key)).then(() => {
        if (lastStored !== key) tracesOfVisit.delete(lastStored);
        lastStored = key;
      });
    },
    /** @type {(key: string, bytes: Blob, weeks: string) => void} A saved copy's jobs are not kept. */
    lendTrace: (key, bytes, weeks) => void tracesOfVisit.set(key, { bytes, weeks }),
    /** @param {string} key */
    findTrace: async (key) => tracesOfVisit.get(key) ?? inTraces("readonly", (store) => store.get(key)),
    async forgetAll() {
      for (const { key } of allWork()) localStorage.removeItem(key);
      await inTraces("readwrite", (store) => store.clear());
    },
  };
  Object.assign(globalThis, { fairshareStorage });
})();
