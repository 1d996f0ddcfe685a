import { useDevice } from "../lib/device";
import { Select } from "./form";

const briefly = (name: string) => (name === "emulator" ? "Emulator" : name.replace("NVIDIA ", ""));

/** Nothing, on a site with one model. */
export function DeviceChoice() {
  const { models, device, choose } = useDevice();
  if (models.length < 2) return null;
  return (
    <Select
      label="Device"
      value={device ?? ""}
      options={[["", "Any GPU"], ...models.sort().map((name) => [name, briefly(name)] as const)]}
      onChange={choose}
    />
  );
}
