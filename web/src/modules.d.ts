declare module "*.cu" {
  const source: string;
  export default source;
}
