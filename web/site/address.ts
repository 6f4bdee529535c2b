import { encode } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import type { Figure } from "../figure/element.ts";

/** Milliseconds of rest before the address changes. Safari refuses a hundred changes in half a minute. */
const pause = 300;
const storageKey = `descent-lab ${location.pathname}`;

/** What belongs to this tab and not in a link. A scene is here only if it is too large for one. */
interface Kept {
  scene?: Scene;
  scheme?: Figure["scheme"];
  projector?: boolean;
}

interface Place {
  fragment: string;
  kept: Kept | null;
}

/** Storage may be forbidden or full, and then only the last moment's change is at stake. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** A change made just before a reload, too late for the address that was reloaded. */
function takeUnwritten(): Place | undefined {
  const text = withStorage((storage) => storage.getItem(storageKey));
  withStorage((storage) => storage.removeItem(storageKey));
  const unwritten = JSON.parse(text ?? "null") as (Place & { after: string }) | null;
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return unwritten?.after === location.hash && arrival?.type !== "navigate" ? unwritten : undefined;
}

/** Opens the scene in the playground's address, and keeps the address up with the scene. It adds nothing to Back. */
export async function followAddress(figure: Figure): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const place = (): Place => {
    const { fragment, scheme, projector } = figure;
    return { fragment: fragment ?? "", kept: { scheme, projector, scene: fragment ? undefined : figure.heldScene } };
  };
  const write = () => {
    timer = undefined;
    const { fragment, kept } = place();
    const address = location.pathname + location.search + fragment;
    try {
      history.replaceState(kept, "", address);
    } catch {
      // Firefox keeps 16 MB at most. The address must still stop naming an earlier scene.
      history.replaceState({ ...kept, scene: undefined }, "", address);
    }
  };
  const postpone = () => {
    clearTimeout(timer);
    timer = setTimeout(write, pause);
  };

  const unwritten = takeUnwritten();
  const { fragment, kept } = unwritten ?? { fragment: location.hash, kept: history.state as Kept | null };
  const [wanted, usual] = [fragment || kept?.scene, figure.getAttribute("scene") ?? ""];
  Object.assign(figure, { scheme: kept?.scheme, projector: kept?.projector });
  // A link that fails is tried again over the usual scene, so that its reason shows on a playground that works.
  if (wanted && !(await figure.open(wanted)) && (await figure.open(usual))) await figure.open(wanted);
  if (unwritten) write();

  figure.addEventListener("change", postpone);
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    void figure.open(location.hash || ((history.state as Kept | null)?.scene ?? usual));
  });
  addEventListener("pagehide", () => {
    if (timer) withStorage((storage) => storage.setItem(storageKey, encode({ ...place(), after: location.hash })));
  });
}
