// Fails if the Khronos validator finds an error in any of the named files.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

async function main(files) {
    if (files.length === 0) throw new Error("no files were named");
    for (const file of files) {
        const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
        console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
        for (const error of issues.messages.filter((issue) => issue.severity === 0).slice(0, 10)) {
            console.log(`  ${error.pointer}: ${error.message}`);
            process.exitCode = 1;
        }
    }
}

main(process.argv.slice(2));
