// Usage: node build.js OUTPUT_FOLDER
// Writes licenses.txt; and index.html and hashed files under assets/, each with a .gz sibling.
// Packages are found in web/node_modules or on NODE_PATH.
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");
const esbuild = require("esbuild");

const BUDGET_BYTES = 300_000;
const MAIN = "src/main.tsx";
// Every module that a problem's page loads before its statement is typeset and its editor works.
const PROBLEM_PAGE = [MAIN, "src/pages/problem/index.tsx"];

const site = path.resolve(process.argv[2]);
const assets = path.join(site, "assets");

function bundle() {
  return esbuild.buildSync({
    absWorkingDir: __dirname,
    nodePaths: process.env.NODE_PATH?.split(path.delimiter),
    entryPoints: [MAIN, "src/icon.svg"],
    alias: { entities: "./src/markdown/entities.ts", "linkify-it": "./src/markdown/linkify.ts" },
    loader: { ".woff2": "file", ".svg": "copy", ".cu": "text", ".lazy.css": "text" },
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    outdir: assets,
    publicPath: "/assets",
    entryNames: "[name]-[hash]",
    logLevel: "warning",
  }).metafile;
}

// The files that a browser fetches for these entry points, less what they import on demand.
function filesNeeded(outputs, entryPoints) {
  const files = new Set(
    Object.keys(outputs).filter((file) => entryPoints.includes(outputs[file].entryPoint)),
  );
  for (const file of files) {
    const { imports, cssBundle, entryPoint } = outputs[file];
    if (entryPoint === MAIN) files.add(cssBundle);
    for (const { kind, path: imported } of imports) {
      if (kind !== "dynamic-import") files.add(imported);
    }
  }
  return [...files].map((file) => path.basename(file));
}

function tagFor(file) {
  const url = `/assets/${file}`;
  if (file.endsWith(".css")) return `<link rel="stylesheet" href="${url}" />`;
  if (file.endsWith(".svg")) return `<link rel="icon" href="${url}" />`;
  if (file.endsWith(".woff2")) return `<link rel="preload" as="font" href="${url}" crossorigin />`;
  if (file.startsWith("main-")) return `<script type="module" src="${url}"></script>`;
  return `<link rel="modulepreload" href="${url}" />`;
}

// The licence of each package that has code or a font in the bundle.
function licenses(inputs) {
  const folders = Object.keys(inputs).flatMap(
    (file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  const notices = [...new Set(folders)].sort().map((relative) => {
    const folder = path.resolve(__dirname, relative);
    const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${relative.split("node_modules/").pop()}\n\n${fs.readFileSync(path.join(folder, file))}`;
  });
  return notices.join(`\n${"-".repeat(80)}\n`);
}

// Returns the compressed size.
function compress(file) {
  const packed = zlib.gzipSync(fs.readFileSync(file), { level: 9 });
  fs.writeFileSync(`${file}.gz`, packed);
  return packed.length;
}

fs.rmSync(site, { recursive: true, force: true });
const { inputs, outputs } = bundle();
fs.writeFileSync(path.join(site, "licenses.txt"), licenses(inputs));
const files = fs.readdirSync(assets);
const sizes = new Map(files.map((file) => [file, compress(path.join(assets, file))]));

const icon = files.find((file) => file.endsWith(".svg"));
const tags = [icon, ...filesNeeded(outputs, [MAIN])].map(tagFor).join("\n    ");
const template = fs.readFileSync(path.join(__dirname, "index.html"), "utf8");
const page = template.replace("<!-- assets -->", tags);

const bytes = [icon, ...filesNeeded(outputs, PROBLEM_PAGE)].reduce(
  (sum, file) => sum + sizes.get(file),
  page.length,
);
console.log(`A problem's page loads ${(bytes / 1000).toFixed(1)} KB compressed, fonts included.`);
if (bytes > BUDGET_BYTES) throw new Error(`That is over the budget of ${BUDGET_BYTES / 1000} KB.`);

// Last, since the build system takes it as the sign of success.
fs.writeFileSync(path.join(site, "index.html"), page);
compress(path.join(site, "index.html"));
