// The device model on which one practises, where the site has several.
import { useSession } from "./session";
import { useStored } from "./storage";

/** `device` is undefined for any GPU, which a model that the site no longer has also means. */
export function useDevice() {
  const models = [...new Set(useSession().site.judges.flatMap(({ device }) => device ?? []))];
  const [kept, choose] = useStored("device");
  return { models, choose, device: models.find((model) => model === kept) };
}
