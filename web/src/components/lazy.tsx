import type { ComponentChild, ComponentType } from "preact";
import { useResource } from "../lib/async";
import { Failed, Loading } from "./states";

/** A component whose code is fetched when it is first drawn. `standIn` is drawn meanwhile. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  standIn: ComponentChild = <Loading />,
) {
  let Component: ComponentType<Props> | undefined;
  const fetchCode = async () => (Component ??= await load());
  return function Lazy(props: Props) {
    const { error } = useResource(fetchCode);
    if (Component) return <Component {...props} />;
    if (!error) return standIn;
    // A browser remembers a failed import, and after an upgrade the file is gone: only a reload helps.
    const cause = new Error("The connection is down, or the site has been upgraded.");
    return <Failed error={cause} retry={() => location.reload()} />;
  };
}
