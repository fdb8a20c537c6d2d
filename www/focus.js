// When the keyboard's control is removed or disabled, the focus moves to the nearest that is left.

/** No text box, which would take Ctrl+Z for itself, and nothing that a second Enter would remove. */
const HEIRS = ":is(button,select,summary,a[href],[type=range]):not(:disabled,[aria-label^=Remove])";

export function keepFocus() {
  // A range stays where its node was.
  const place = new Range();
  const observer = new MutationObserver(() => requestAnimationFrame(passOn));
  /** @type {Element | null} */
  let control = null;
  let [isPointing, isPassedOn] = [false, false];

  function follow() {
    const active = document.activeElement;
    if (isPointing || !active || active === control || active === document.body) return;
    observer.disconnect();
    place.selectNode((control = active));
    observer.observe(control, { attributeFilter: ["disabled"] });
    // Its ancestors' own children and no subtree, so that redrawing a chart reports nothing.
    for (let above = control.parentNode; above; above = above.parentNode) observer.observe(above, { childList: true });
  }

  function passOn() {
    const isLost = control && (!control.isConnected || control.matches(":disabled"));
    if (!isLost || ![control, document.body].includes(document.activeElement) || !document.hasFocus()) return;
    for (let scope = /** @type {Element | null} */ (place.startContainer); scope; scope = scope.parentElement) {
      const heirs = [...scope.querySelectorAll(HEIRS)].filter((it) => it.checkVisibility());
      const heir = heirs.findLast((it) => place.comparePoint(it, 0) < 0) ?? heirs[0];
      if (!heir) continue;
      isPassedOn = true;
      return /** @type {HTMLElement} */ (heir).focus({ preventScroll: true });
    }
  }

  addEventListener("focusin", follow);
  addEventListener("keydown", (event) => {
    // A key that is held on Undo must not go on to press Redo.
    isPassedOn &&= event.repeat;
    if (isPassedOn) event.preventDefault();
    isPointing = false;
    follow();
  }, true);
  addEventListener("pointerdown", () => {
    [isPointing, control] = [true, null];
    observer.disconnect();
  }, true);
}
