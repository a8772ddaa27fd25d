// A page that was reached from another takes no tap at first; see page.css.
// Each tap that comes too soon starts that time again, so no run of taps gets through.

document.querySelector(".dock")?.addEventListener("pointerdown", () => {
  for (const animation of document.getAnimations()) {
    const arriving = animation instanceof CSSAnimation && animation.animationName === "arrive";
    if (arriving && animation.playState !== "finished") animation.currentTime = 0;
  }
});
