// Makes one HTML file of the page and its files. The build and the page both use it.

/**
 * @param {string} html the page, ending in its closing tags
 * @param {string[]} names
 * @param {(name: string) => Promise<Uint8Array<ArrayBuffer>>} read
 */
export async function pack(html, names, read) {
  const entries = await Promise.all(names.map(async (name) => [name, await squeeze(await read(name))]));
  const json = JSON.stringify(Object.fromEntries(entries)).replaceAll("<", "\\u003c");
  const page = html.replaceAll(/<link [^>]*preload[^>]*>/g, "");
  const end = page.lastIndexOf("</body>");
  return `${page.slice(0, end)}<script id="files" type="application/json">${json}</script></body></html>`;
}

/** @param {Uint8Array<ArrayBuffer>} plain */
async function squeeze(plain) {
  const squeezed = new Response(new Response(plain).body?.pipeThrough(new CompressionStream("gzip")));
  return (await squeezed.bytes()).toBase64();
}
