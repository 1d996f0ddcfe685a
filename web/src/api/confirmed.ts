import { ApiError, call } from ".";

/**
 * As call(), for what may change a standing. If the server refuses with consequences, the person is
 * shown them, and the request goes again only if they agree.
 */
export async function callConfirmed<Answer = undefined>(
  method: string,
  target: string,
  body?: object,
): Promise<Answer> {
  for (let confirm = ""; ;) {
    try {
      return await call<Answer>(method, target + confirm, body);
    } catch (thrown) {
      if (!(thrown instanceof ApiError && thrown.consequences)) throw thrown;
      const { askToConfirm } = await import("../components/consequences");
      if (!(await askToConfirm(thrown.consequences))) throw new Error("Nothing was changed.");
      confirm = `?confirm=${thrown.consequences.confirm}`;
    }
  }
}
