// main API_FOLDER OUTPUT_FOLDER: writes what follows from the description, unformatted, under the
// paths that those files have in the tree.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { printC } from "./c";
import { printOpenApi, readDescription } from "./description";
import { printTypeScript } from "./typescript";

const [folder = "api", output = "."] = process.argv.slice(2);

function write(path: string, text: string) {
  mkdirSync(dirname(join(output, path)), { recursive: true });
  writeFileSync(join(output, path), text);
}

const description = readDescription(folder);
write("docs/openapi.json", printOpenApi(description));
write("web/src/api/types.ts", printTypeScript(description));
for (const [name, text] of Object.entries(printC(description.components.schemas))) {
  write(`protocol/generated/${name}`, text);
}
