// Tells the styles how much room there is.

/**
 * iOS lays its keyboard over the page and pans to the caret, which takes the question off the screen.
 * The page is fitted to what stays visible instead.
 */
export function fitAboveKeyboard() {
  const viewport = visualViewport;
  viewport?.addEventListener("resize", () => {
    if (viewport.scale !== 1) return;
    document.documentElement.style.setProperty("--visible-height", `${viewport.height}px`);
    scrollTo(0, 0);
  });
}

/**
 * Keeps a CSS variable equal to an element's height.
 * @param {Element} element
 * @param {string} variable
 */
export function reportHeight(element, variable) {
  const report = () => document.documentElement.style.setProperty(variable, `${element.clientHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(report)).observe(element);
}
