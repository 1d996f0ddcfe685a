// The build gives markdown-it this in place of the `entities` package, whose table of names is
// 25 KB compressed. The browser already has that table, and in an attribute takes only whole names.
export function decodeHTMLStrict(entity: string): string {
  return new DOMParser().parseFromString(`<body title="${entity}">`, "text/html").body.title;
}

export const decodeHTML = decodeHTMLStrict;
