// iOS lays its keyboard over the page instead of resizing it, so the page resizes itself.

export function stayAboveKeyboard() {
  const { style } = document.documentElement;
  const fit = () => {
    const zoomed = visualViewport.scale > 1.01;
    style.setProperty("--visible-height", zoomed ? "" : `${visualViewport.height}px`);
    style.setProperty("--visible-top", zoomed ? "" : `${visualViewport.offsetTop}px`);
  };
  visualViewport.addEventListener("resize", fit);
  visualViewport.addEventListener("scroll", fit);
}
