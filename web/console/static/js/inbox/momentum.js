// Keeps a tap or a key that was meant for one wait from answering the next.

import { lifetime, signal } from "../lib/signal.js";

/** How long a wait that came by itself must be left alone before it takes an answer. */
const SLID_IN = 2000;
/** A wait that the person opened ignores only the second half of a double tap. */
const OPENED = 500;

/** @import { Gesture } from "../shell/composer.js" */

/** @param {boolean} slidIn is whether the wait took the stage without the person choosing it. */
export function momentumGuard(slidIn) {
  const [settled, refused] = [signal(false), signal(false)];
  let timer = 0;
  let typedEarly = false;
  const hold = () => {
    const settle = () => {
      settled.set(true);
      refused.set(false);
    };
    clearTimeout(timer);
    settled.set(false);
    timer = setTimeout(settle, slidIn ? SLID_IN : OPENED);
  };
  hold();
  const typed = () => {
    typedEarly ||= !settled.peek();
  };
  addEventListener("input", typed, { signal: lifetime() });

  /**
   * Each try that is turned away starts the time again, so no run of taps gets through.
   * @param {Gesture} gesture
   */
  function admits(gesture) {
    if (!slidIn) return settled.peek() || gesture !== "click";
    // A line that began before this wait could be read may end in Enter out of habit.
    if (settled.peek() && !(gesture === "enter" && typedEarly)) return true;
    typedEarly = false;
    hold();
    refused.set(true);
    return false;
  }
  return { settled, refused, admits };
}
