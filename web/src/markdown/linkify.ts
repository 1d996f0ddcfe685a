// The build gives markdown-it this in place of `linkify-it`. markdown-it always makes one, but uses
// it only to turn bare addresses into links, which is off.
// eslint-disable-next-line @typescript-eslint/no-extraneous-class
export default class LinkifyIt {}
