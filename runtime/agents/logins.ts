import { logins } from "../../generated/ts/spend-cap.ts";
import type { Login } from "./agent.ts";

type Listed = (typeof logins)[number];

/** The variables that choose a provider's login. They are in the spend-cap policy, as the shell gate needs them too. */
export function loginOf(provider: Listed["provider"]): Pick<Login, "provider" | "folderVariable" | "variables"> {
  const { folder_variable, variables } = logins.find((login) => login.provider === provider) as Listed;
  return { provider, folderVariable: folder_variable, variables };
}
