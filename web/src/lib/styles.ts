/** Adds the text of a `.lazy.css` file to the page, so that it loads with the code that needs it. */
export function adoptStyles(text: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  document.adoptedStyleSheets.push(sheet);
}
