declare module "*.cu" {
  const source: string;
  export default source;
}

declare module "*.lazy.css" {
  const text: string;
  export default text;
}
