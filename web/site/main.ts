import type { Figure } from "../figure/element.ts";
import { followAddress } from "./address.ts";
import { bridge } from "./bridge.ts";
import { make } from "./dom.ts";
import { siteFolder } from "./folder.ts";
import { offerSearch } from "./search.ts";

/** Only as a page of its own on a server: a file cannot fetch these, and a frame is a guest. */
function makeInstallable(): void {
  if (top !== window || !origin.startsWith("http")) return;
  const href = new URL("manifest.webmanifest", siteFolder).href;
  document.head.append(make("link", { rel: "manifest", href }));
  // Browsers offer no workers over plain http, or where storage is forbidden. The site then works while online.
  addEventListener(
    "load",
    () => void navigator.serviceWorker?.register(new URL("offline.js", siteFolder)).catch(() => undefined),
  );
}

const figure = document.querySelector<Figure>("descent-lab");
if (figure && document.body.classList.contains("embed")) void bridge(figure);
else {
  makeInstallable();
  offerSearch();
  if (figure?.playground) void followAddress(figure);
  else if (location.hash.startsWith("#scene")) location.replace(new URL(`playground.html${location.hash}`, siteFolder));
}
