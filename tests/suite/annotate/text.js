// The text of each element that `selector` finds, one to a line, with single spaces.
(selector) =>
  Array.from(document.querySelectorAll(selector), ({ innerText }) => innerText.trim().replace(/\s+/g, " ")).join("\n")
