// Checks the browser, downloads Shoal, and runs it.

import { openFiles } from "./files.js";
import * as page from "./page.js";

// Says what this browser lacks, or returns nothing if it can run Shoal.
async function lack() {
  if (!isSecureContext) {
    return "A browser offers WebGPU only to a secure page. Open this address with https:// at its start.";
  }
  if (!navigator.gpu) {
    return "Shoal needs WebGPU, which this browser does not have. Update it, or try Chrome or Edge.";
  }
  if (!WebAssembly.Suspending) {
    return "Shoal needs WebAssembly's promise integration (JSPI), which this browser does not have. Update it, or try Chrome or Edge.";
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    return "This browser has WebGPU, but offers no graphics adapter. Turn on graphics acceleration in its settings, and start it again.";
  }
  page.noteAdapter(adapter.info);
}

// The program is stored compressed, so the download is small whether or not the host compresses.
async function downloadProgram() {
  const response = await fetch(new URL("shoal.wasm.packed", import.meta.url));
  if (!response.ok) {
    throw new Error(`the site answered with error ${response.status}`);
  }
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      bytes += chunk.length;
      page.showProgress(bytes);
      output.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

async function start() {
  const reason = await lack();
  if (reason) {
    page.showUnsupported(reason);
    return;
  }
  const [program, shoal] = await Promise.all([downloadProgram(), import("./shoal.js"), openFiles()]).catch((error) => {
    throw new Error(`it could not be downloaded (${error.message}). Check the connection, and try again`);
  });
  await shoal.default({ module_or_path: program });
  page.listen();
  await shoal.run(page.canvas, page.link());
}

start().catch((error) => page.showFailure(error.message));
