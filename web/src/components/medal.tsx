import type { Medal as Metal } from "../api/types";
import { capitalised } from "../lib/format";
import { adoptStyles } from "../lib/styles";
import styles from "./medal.lazy.css";

adoptStyles(styles);

export const MEDALS: Metal[] = ["gold", "silver", "bronze"];

/** It is always named, since colour alone would not tell the three apart. */
export function Medal({ of }: { of: { medal?: Metal; copied?: boolean } }) {
  if (of.copied) {
    return (
      <span class="tag" title="A copy of one of the problem's own solutions">
        copy
      </span>
    );
  }
  return of.medal ? <span class={`medal ${of.medal}`}>{capitalised(of.medal)}</span> : null;
}
