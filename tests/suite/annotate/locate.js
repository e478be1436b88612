// The middle of the first character of `wanted`, in the first drawn row of `pane` that has it.
(pane, wanted) => {
  const texts = Array.from(document.querySelectorAll(`#${pane} .text`));
  const text = texts.find(({ textContent }) => textContent.includes(wanted));
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  let offset = text.textContent.indexOf(wanted);
  while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
  const range = document.createRange();
  range.setStart(walker.currentNode, offset);
  range.setEnd(walker.currentNode, offset + 1);
  const { x, y, width, height } = range.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
