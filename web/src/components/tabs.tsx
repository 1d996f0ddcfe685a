import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";

interface Props<Key extends string> {
  label: string;
  tabs: Record<Key, string>;
  selected: Key;
  onSelect: (key: Key) => void;
  children: ComponentChildren;
}

/** The tab that `wanted` names, or else the first. */
export function chooseTab<Key extends string>(tabs: Record<Key, string>, wanted: string): Key {
  return (Object.hasOwn(tabs, wanted) ? wanted : Object.keys(tabs)[0]) as Key;
}

export function Tabs<Key extends string>(props: Props<Key>) {
  const { tabs, selected, onSelect } = props;
  const id = useId();
  const keys = Object.keys(tabs) as Key[];

  // On a phone the tabs run past the edge.
  useEffect(() => {
    const tab = document.getElementById(id + selected);
    tab?.parentElement?.scrollTo(tab.offsetLeft + tab.offsetWidth / 2 - innerWidth / 2, 0);
  }, [id, selected]);

  function onKeyDown(event: KeyboardEvent) {
    const at = keys.indexOf(selected);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const key = to === undefined ? undefined : keys.at(to % keys.length);
    if (key === undefined) return;
    event.preventDefault();
    onSelect(key);
    document.getElementById(id + key)?.focus();
  }

  return (
    <div class="tabs">
      <div role="tablist" aria-label={props.label} onKeyDown={onKeyDown}>
        {keys.map((key) => (
          <button
            key={key}
            id={id + key}
            role="tab"
            aria-selected={key === selected}
            tabIndex={key === selected ? 0 : -1}
            onClick={() => onSelect(key)}
          >
            {tabs[key]}
          </button>
        ))}
      </div>
      <div key={selected} role="tabpanel" aria-labelledby={id + selected} tabIndex={0}>
        {props.children}
      </div>
    </div>
  );
}
